package racewit.runtime.record;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Entry;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Row;

/**
 * What a thread does between two synchronisations. Once that is long, its hot accesses to shared objects go into a
 * {@link Footprint}, which is logged when it ends. It ends early if another thread conflicts with its {@link Claims}.
 *
 * <p>The thread is <em>inside</em> from the look at whether the stretch is open until its access is over, and whoever
 * ends the stretch waits for that. Only that other thread pays for a fence, with a system call that outlasts any store.
 */
@Contended
public final class Stretch {
    /** After so many accesses a stretch is long. It takes more while footprints are found not to pay. */
    static final int SHORTEST = 32;
    /** A footprint pays if it has so many accesses for each entry. */
    static final int WORTH = 3;

    private static final int LONGEST = 1 << 16;
    private static final int BLOCK = 1 << Entry.BLOCK_BITS;
    private static final long PATIENCE_NANOS = 1_000_000_000;
    private static final long INSIDE = Memory.UNSAFE.objectFieldOffset(Stretch.class, "isInside");

    final LoggedThread thread;
    /** That of the last one that was opened. */
    volatile long number;
    final Familiar familiar = new Familiar();
    final Rereads rereads;

    private final Footprint footprint = new Footprint(Footprint.MOST_BYTES_IN_ALL);
    private volatile boolean isOpen;
    private boolean isInside;
    private long locks;
    private long accesses;

    private Stretch(LoggedThread thread) {
        this.thread = thread;
        rereads = new Rereads(this);
    }

    /** Counts so many accesses to a shared object. Gives null if they are to be logged one by one. */
    @ForceInline
    public static Stretch ifLong(LoggedThread thread, Site site, int count) {
        if (thread.log.lengthen(count) || !Agent.summarising) {
            return null;
        }
        if (site.sharedCredit > 0) {
            site.sharedCredit -= Math.min(count, Site.WARM_UP);
            if (site.sharedCredit > 0) {
                return null;
            }
        }
        return of(thread);
    }

    @ForceInline
    static Stretch of(LoggedThread thread) {
        Stretch stretch = thread.stretch;
        return stretch != null && !stretch.familiar.isWanted() ? stretch : prepare(thread);
    }

    @DontInline
    private static Stretch prepare(LoggedThread thread) {
        if (thread.stretch == null) {
            thread.stretch = new Stretch(thread);
        } else {
            thread.stretch.makeFamiliar();
        }
        return thread.stretch;
    }

    private synchronized void makeFamiliar() {
        familiar.make();
        if (isOpen) {
            familiar.begin();
        }
    }

    /**
     * The fast path for a {@link Familiar} variable, where the thread {@linkplain ThreadState#isQuickAt is quick}.
     * Gives whether its stretch has taken the access. The thread must then {@link #leave} after that.
     */
    @ForceInline
    public static boolean takesFamiliar(LoggedThread thread, Site site, long variable) {
        Stretch stretch = thread.stretch;
        if (stretch == null || thread.quickNumber == ThreadState.SLOW) {
            return false;
        }
        stretch.comeIn();
        if (stretch.familiar.takes(thread, site, variable)) {
            return true;
        }
        stretch.isInside = false;
        return false;
    }

    /** Gives whether the access is in the footprint. If so, the thread must {@link #leave} after it. */
    @DontInline
    public boolean takesField(Site site, int visit, Shadow shadow) {
        long slot = site.field.offset;
        int head = site.accessHead | thread.silence;
        long entry = enter(site, shadow, slot, head);
        if (entry == 0 && claims(shadow, 0, slot, head)) {
            entry = add(site, shadow, slot, head, site.field.nameId(), 1);
        }
        if (entry != 0 && touch(entry, 0, visit) && shadow.id != Shadows.NO_ID) {
            familiar.add(site, shadow.id, entry, 0, visit, thread.progress);
        }
        return entry != 0;
    }

    /** Likewise. The head is that of the record that the access would have. */
    @DontInline
    public boolean takesElement(Site site, int visit, Shadow shadow, Object array, int index, int head) {
        long entry = enterBlock(site, shadow, array, index, head);
        if (entry != 0 && touch(entry, index & BLOCK - 1, visit)) {
            familiar.add(site, Familiar.numberOf(shadow, array, index), entry, index & BLOCK - 1, visit,
                    thread.progress);
        }
        return entry != 0;
    }

    /** Gives whether a look at a part of a JDK object is in the footprint. */
    public boolean takesQuery(Site site, int visit, Shadow shadow, long part, int flags, int name) {
        int head = Records.QUERY | flags;
        long entry = enter(site, shadow, part, head);
        if (entry == 0 && claims(shadow, 0, Claims.CONTENTS, head)) {
            entry = add(site, shadow, part, head, name, 1);
        }
        if (entry != 0) {
            touch(entry, 0, visit);
        }
        leave();
        return entry != 0;
    }

    /** Takes a bulk operation's accesses to an array. Gives the index from which they are still to be logged. */
    public int takeRange(Site site, int visit, Shadow shadow, Object array, int from, int to, int head) {
        if (to - from > BLOCK && opens(1) && claimsRun(shadow, array, from, 1, to - from, head) && enters()) {
            addRun(site, visit, shadow, ClassInfo.of(array.getClass()).nameId(), from, 1, to - from, 0, head);
            leave();
            return to;
        }
        int index = from;
        while (index < to) {
            long entry = enterBlock(site, shadow, array, index, head);
            if (entry == 0) {
                break;
            }
            do {
                touch(entry, index & BLOCK - 1, visit);
            } while (++index < to && (index & BLOCK - 1) != 0);
            leave();
        }
        return index;
    }

    /** The access is over. */
    @ForceInline
    public void leave() {
        Memory.UNSAFE.storeFence();
        isInside = false;
    }

    /** Opens it if need be, with room for so many entries. */
    boolean opens(int more) {
        return isOpen && footprint.hasRoom(more) || opensSlowly(more);
    }

    /** Claims the elements of a run. One that is too long to log element by element pays no heed to a rest. */
    @DontInline
    boolean claimsRun(Shadow shadow, Object array, int first, int stride, int count, int head) {
        int last = first + stride * (count - 1);
        if (count < Site.WARM_UP && (Claims.rests(shadow, first) || Claims.rests(shadow, last))) {
            return false;
        }
        Claims.take(thread, number, shadow, Memory.lengthOf(array), Math.min(first, last), Math.max(first, last),
                (byte) head == Records.WRITE);
        return true;
    }

    /** Whether a run is in the footprint already, which must be open. */
    @DontInline
    boolean hasRun(Site site, Shadow shadow, int first, int stride, int count, int head) {
        return footprint.find(shadow.id, first, placeOf(site, head, stride), count) != 0;
    }

    /** Takes the visit of its last access, and counts that one. The thread is inside. */
    @DontInline
    void addRun(Site site, int visit, Shadow shadow, int name, int first, int stride, int count, int pace, int head) {
        long place = placeOf(site, head, stride);
        long entry = footprint.find(shadow.id, first, place, count);
        Footprint.run(entry != 0 ? entry : footprint.add(shadow.id, first, place, count, head, name, 1), pace, visit,
                Ownership.leaveOut(thread, 1));
        accesses += count;
    }

    @ForceInline
    void comeIn() {
        isInside = true;
        Memory.UNSAFE.storeFence();
    }

    @ForceInline
    boolean enters() {
        comeIn();
        if (isOpen) {
            return true;
        }
        leave();
        return false;
    }

    /** Its thread synchronises. Gives how long the next stretch must be, for one that had to be so long. */
    @DontInline
    int end(int least) {
        leave();
        close(thread, number);
        boolean hasPaid = accesses >= (long) WORTH * footprint.size;
        int next = footprint.size == 0 ? least : hasPaid ? SHORTEST : Math.min(LONGEST, 4 * least);
        thread.log.untilRereads = Math.max(0, thread.log.untilRereads - footprint.size / SHORTEST);
        clear();
        return next;
    }

    /** Its thread ends. */
    void free() {
        end(SHORTEST);
        footprint.free();
        rereads.free();
        familiar.free();
    }

    /** Logs the footprint, if the stretch of this number is open. Gives whether it was. Any thread may call it. */
    synchronized boolean close(ThreadState caller, long wanted) {
        if (!isOpen || number != wanted) {
            return false;
        }
        isOpen = false;
        boolean wasFamiliar = familiar.generation != 0;
        familiar.generation = 0;
        awaitLeaving(caller);
        if (wasFamiliar) {
            accesses += (long) WORTH * footprint.settle(familiar);
        }
        Native.logFootprint(thread.number, footprint.entries, footprint.used, OpenStretches.stampOf(wanted), locks);
        OpenStretches.remove(wanted);
        return true;
    }

    /** The entry of a block, if there is one. The thread is then inside. */
    @ForceInline
    private long enter(Site site, Shadow shadow, long start, int head) {
        long entry = enters() ? footprint.find(shadow.id, start, placeOf(site, head, 0), 0) : 0;
        if (entry == 0) {
            leave();
        }
        return entry;
    }

    /** Likewise, for the block of an element, which it adds if it may. */
    @ForceInline
    private long enterBlock(Site site, Shadow shadow, Object array, int index, int head) {
        long entry = enter(site, shadow, index & -BLOCK, head);
        return entry != 0 ? entry : addBlock(site, shadow, array, index, head);
    }

    @DontInline
    private long addBlock(Site site, Shadow shadow, Object array, int index, int head) {
        int start = index & -BLOCK;
        int length = Memory.lengthOf(array);
        int name = ClassInfo.of(array.getClass()).nameId();
        int cells = Math.min(BLOCK, length - start);
        return claims(shadow, length, index, head) ? add(site, shadow, start, head, name, cells) : 0;
    }

    @ForceInline
    private boolean touch(long entry, int rank, int visit) {
        accesses++;
        return Footprint.touch(entry, rank, visit, Ownership.leaveOut(thread, 1));
    }

    @DontInline
    private boolean claims(Shadow shadow, int length, long slot, int head) {
        if (Claims.rests(shadow, slot) || !opens(1)) {
            return false;
        }
        Claims.take(thread, number, shadow, length, slot, slot, (byte) head == Records.WRITE);
        return true;
    }

    @DontInline
    private long add(Site site, Shadow shadow, long start, int head, int name, int cells) {
        return enters() ? footprint.add(shadow.id, start, placeOf(site, head, 0), 0, head, name, cells) : 0;
    }

    /** One call may both read and write an array, so a write's place has its top bit set. */
    @ForceInline
    private static long placeOf(Site site, int head, int stride) {
        long writes = (byte) head == Records.WRITE ? Long.MIN_VALUE : 0;
        return writes | (long) site.place << Row.PLACE_SHIFT | stride & 0xffff_ffffL;
    }

    @DontInline
    private synchronized boolean opensSlowly(int more) {
        if (isOpen && footprint.grow(more)) {
            return true;
        }
        close(thread, number);
        clear();
        locks = thread.log.heldLocks();
        thread.log.openIfNew();
        isOpen = footprint.grow(more) && OpenStretches.add(this);
        if (isOpen) {
            familiar.begin();
        }
        return isOpen;
    }

    private void clear() {
        footprint.clear();
        accesses = 0;
    }

    /** A thread that takes longer is in a long loop, whose entries are whole. */
    void awaitLeaving(ThreadState caller) {
        if (caller == thread) {
            return;
        }
        long since = System.nanoTime();
        do {
            Native.pause(0);
        } while (Memory.UNSAFE.getBooleanVolatile(this, INSIDE) && System.nanoTime() - since < PATIENCE_NANOS);
    }
}
