package racewit.runtime;

import jdk.internal.vm.annotation.DontInline;

/** Clock readings, random numbers and identity hashes. A replay feeds back the recorded ones. */
final class Inputs {
    /** How far each clock that the program sees is from the real one, since a replay last fed it back. */
    private static volatile long nanoOffset;
    private static volatile long milliOffset;
    private static volatile boolean nanosFed;
    private static volatile boolean millisFed;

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
    static long take(long real, int id) {
        Actor actor = Actor.visible();
        if (actor == null) {
            return real;
        }
        Site site = Sites.get(id);
        int visit = actor.visit(site);
        long value = real;
        if (Agent.replaying) {
            boolean isClock = site.name.equals("nanoTime") || site.name.equals("currentTimeMillis");
            value = isClock ? clock(actor, site, visit, real) : feed(actor, site, visit, real);
        }
        log(actor, site, visit, value);
        return value;
    }

    /** When the recorded readings run out, the clock goes on from the latest of them. */
    private static long clock(Actor actor, Site site, int visit, long real) {
        boolean nanos = site.name.equals("nanoTime");
        long unfed = real + (nanos ? nanoOffset : milliOffset);
        long value = feed(actor, site, visit, unfed);
        if (value != unfed && nanos && (!nanosFed || value - unfed > 0)) {
            nanoOffset = value - real;
            nanosFed = true;
        } else if (value != unfed && !nanos && (!millisFed || value > unfed)) {
            milliOffset = value - real;
            millisFed = true;
        }
        return value;
    }

    /** A deadline by the clock that the program sees, by the real one. */
    static long realDeadline(long millis) {
        return millis - milliOffset;
    }

    static long feed(Actor actor, Site site, int visit, long otherwise) {
        Role role = actor.strand.role;
        return role == null ? otherwise : role.input(site, visit, otherwise);
    }

    static void log(Actor actor, Site site, int visit, long value) {
        if (visit >= 0 && visit <= MAX_VISITS) {
            actor.log.add(Records.INPUT, site, visit, value);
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
        long recorded = header == 0 ? 0 : feed(call.actor, call.site, call.visit, 0) & HASH_MASK;
        if (recorded != 0) {
            Memory.UNSAFE.compareAndSetLong(object, 0, header, header | recorded << HASH_SHIFT);
        }
        log(call.actor, call.site, call.visit, System.identityHashCode(object));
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
