package racewit.runtime.jdk;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Records;

/** Clock readings, random numbers and identity hashes. A replay feeds back the recorded ones. */
public final class Inputs {
    /** A loop that reads the clock would fill the trace and the witness. Past so many visits, nothing is fed back. */
    private static final int MAX_VISITS = 200_000;

    /** Where in an object's header its identity hash lies; 0 if that could not be found out. */
    private static final int HASH_SHIFT = findHashShift();
    private static final long HASH_MASK = 0x7fff_ffffL;
    private static final long LOCK_BITS = 3;
    private static final long UNLOCKED = 1;

    private Inputs() {
    }

    /** The value that the program is to see at this site. */
    @DontInline
    public static long take(long real, int id) {
        ProgramThread thread = ProgramThread.visible();
        if (thread == null) {
            return real;
        }
        Site site = Sites.get(id);
        int visit = thread.visit(site);
        long value = feed(thread, site, visit, real);
        log(thread, site, visit, value);
        return value;
    }

    static long feed(ProgramThread thread, Site site, int visit, long otherwise) {
        return Scheduling.get().input(thread, site, visit, otherwise);
    }

    static void log(ProgramThread thread, Site site, int visit, long value) {
        if (visit >= 0 && visit <= MAX_VISITS) {
            thread.log.add(Records.INPUT, site, visit, value);
        }
    }

    /** A key's identity hash decides its place in a hash table, and so the order of iteration. */
    static void settleKeyHash(Call call, Object key) {
        if (key != null && ClassInfo.of(key.getClass()).hashesByIdentity() && unhashedHeader(key) != 0) {
            settleHash(call, key);
        }
    }

    /**
     * The JDK's code asks for identity hashes where no hook runs, and all must get one answer. So a replay writes the
     * recorded hash into the header of an object that has none yet.
     */
    static void settleHash(Call call, Object object) {
        long header = unhashedHeader(object);
        long recorded = header == 0 ? 0 : feed(call.thread, call.site, call.visit, 0) & HASH_MASK;
        if (recorded != 0) {
            Memory.UNSAFE.compareAndSetLong(object, 0, header, header | recorded << HASH_SHIFT);
        }
        log(call.thread, call.site, call.visit, System.identityHashCode(object));
    }

    /** 0 unless the header has room for a hash. */
    private static long unhashedHeader(Object object) {
        long header = object == null || HASH_SHIFT == 0 ? 0 : Memory.UNSAFE.getLongVolatile(object, 0);
        return (header & LOCK_BITS) == UNLOCKED && (header >>> HASH_SHIFT & HASH_MASK) == 0 ? header : 0;
    }

    /** The header's layout is the JVM's own affair, so it is measured, and trusted only if two objects agree. */
    private static int findHashShift() {
        int shift = measureHashShift();
        return shift == measureHashShift() ? shift : 0;
    }

    private static int measureHashShift() {
        Object probe = new Object();
        long before = Memory.UNSAFE.getLongVolatile(probe, 0);
        long hash = System.identityHashCode(probe);
        long change = Memory.UNSAFE.getLongVolatile(probe, 0) ^ before;
        int shift = Long.numberOfTrailingZeros(change) - Long.numberOfTrailingZeros(hash);
        return shift > 2 && change == hash << shift && (before & 7) == UNLOCKED ? shift : 0;
    }
}
