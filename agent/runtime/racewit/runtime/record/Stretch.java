package racewit.runtime.record;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Entry;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Row;
import racewit.runtime.vm.Traits;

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

    private static final int LONGEST = 1 << 16;
    /** A footprint pays if it has so many accesses for each entry. */
    private static final int WORTH = 3;
    private static final int BLOCK = 1 << Entry.BLOCK_BITS;
    private static final int SMALL_ARRAY = 16;
    private static final long PATIENCE_NANOS = 1_000_000_000;
    private static final long INSIDE = Memory.UNSAFE.objectFieldOffset(Stretch.class, "isInside");

    final LoggedThread thread;
    /** That of the last one that was opened. */
    volatile long number;

    private final Footprint footprint = new Footprint();
    /** The fields and the elements of small arrays that it has read. To read them again changes no entry. */
    private final Footprint reads = new Footprint();
    private volatile boolean isOpen;
    private boolean isInside;
    private long locks;
    private long accesses;
    /** The step of the last read that no entry has, or 0. */
    private long lastReread;
    private long lastRereadProgress;

    private Stretch(LoggedThread thread) {
        this.thread = thread;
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
        return thread.stretch != null ? thread.stretch : begin(thread);
    }

    @DontInline
    private static Stretch begin(LoggedThread thread) {
        thread.stretch = new Stretch(thread);
        return thread.stretch;
    }

    /** Gives whether the access is in the footprint. If so, the thread must {@link #leave} after it. */
    @ForceInline
    public boolean takesField(Site site, int visit, Shadow shadow) {
        return !site.is(Traits.WRITES) && rereads(site, visit, shadow, site.field.offset)
                || touchesField(site, visit, shadow);
    }

    /** Likewise. The head is that of the record that the access would have. */
    @ForceInline
    public boolean takesElement(Site site, int visit, Shadow shadow, Object array, int index, int head) {
        return isSmallRead(array, head) && rereads(site, visit, shadow, index)
                || touchesElement(site, visit, shadow, array, index, head);
    }

    /** Gives whether a look at a part of a JDK object is in the footprint. */
    public boolean takesQuery(Site site, int visit, Shadow shadow, long part, int flags, int name) {
        int head = Records.QUERY | flags;
        boolean isTaken = repeats(site, visit, shadow, part, 0, head)
                || claims(shadow, 0, Claims.CONTENTS, head) && adds(site, visit, shadow, part, 0, head, name, 1);
        leave();
        return isTaken;
    }

    /** Takes a bulk operation's accesses to an array. Gives the index from which they are still to be logged. */
    public int takeRange(Site site, int visit, Shadow shadow, Object array, int from, int to, int head) {
        if (to - from > BLOCK && opens(1) && claimsRun(shadow, array, from, 1, to - from, head) && enters()) {
            addRun(site, visit, shadow, ClassInfo.of(array.getClass()).nameId(), from, 1, to - from, 0, head);
            leave();
            return to;
        }
        int index = from;
        while (index < to && takesElement(site, visit, shadow, array, index, head)) {
            leave();
            index++;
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
    boolean hasRun(Site site, Shadow shadow, int first, int stride, int count, int head) {
        return footprint.find(shadow.id, first, placeOf(site, head, stride), count) != 0;
    }

    /** Takes the visit of its last access, and counts that one. The thread is inside. */
    void addRun(Site site, int visit, Shadow shadow, int name, int first, int stride, int count, int pace, int head) {
        long place = placeOf(site, head, stride);
        long entry = footprint.find(shadow.id, first, place, count);
        Footprint.run(entry != 0 ? entry : footprint.add(shadow.id, first, place, count, head, name, 1), pace, visit,
                Ownership.leaveOut(thread, 1));
        accesses += count;
    }

    @ForceInline
    boolean enters() {
        isInside = true;
        Memory.UNSAFE.storeFence();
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
        clear();
        return next;
    }

    /** Its thread ends. */
    void free() {
        end(SHORTEST);
        footprint.free();
        reads.free();
    }

    /** Logs the footprint, if the stretch of this number is open. Gives whether it was. Any thread may call it. */
    synchronized boolean close(ThreadState caller, long wanted) {
        if (!isOpen || number != wanted) {
            return false;
        }
        isOpen = false;
        if (caller != thread) {
            awaitLeaving();
        }
        Native.logFootprint(thread.number, footprint.entries, footprint.used, OpenStretches.stampOf(wanted), locks,
                lastReread, lastRereadProgress);
        OpenStretches.remove(wanted);
        return true;
    }

    @ForceInline
    private boolean repeats(Site site, int visit, Shadow shadow, long start, int variable, int head) {
        if (!enters()) {
            return false;
        }
        long entry = footprint.find(shadow.id, start, placeOf(site, head, 0), 0);
        if (entry == 0) {
            leave();
            return false;
        }
        Footprint.touch(entry, variable, visit, Ownership.leaveOut(thread, 1));
        accesses++;
        return true;
    }

    @ForceInline
    private static boolean isSmallRead(Object array, int head) {
        return (byte) head == Records.READ && Memory.lengthOf(array) <= SMALL_ARRAY;
    }

    @DontInline
    private boolean rereads(Site site, int visit, Shadow shadow, long slot) {
        if (enters() && reads.isRead(shadow.id, slot, placeOf(site, Records.READ, 0))) {
            lastReread = Log.step(site, visit);
            lastRereadProgress = Ownership.leaveOut(thread, 1);
            accesses++;
            return true;
        }
        leave();
        return false;
    }

    @DontInline
    private boolean touchesField(Site site, int visit, Shadow shadow) {
        long slot = site.field.offset;
        int head = site.accessHead | thread.silence;
        boolean isTaken = repeats(site, visit, shadow, slot, 0, head)
                || claims(shadow, 0, slot, head) && adds(site, visit, shadow, slot, 0, head, site.field.nameId(), 1);
        if (isTaken && !site.is(Traits.WRITES)) {
            reads.noteRead(shadow.id, slot, placeOf(site, head, 0));
        }
        return isTaken;
    }

    @DontInline
    private boolean touchesElement(Site site, int visit, Shadow shadow, Object array, int index, int head) {
        int start = index & -BLOCK;
        int length = Memory.lengthOf(array);
        boolean isTaken = repeats(site, visit, shadow, start, index - start, head)
                || claims(shadow, length, index, head) && adds(site, visit, shadow, start, index - start, head,
                        ClassInfo.of(array.getClass()).nameId(), Math.min(BLOCK, length - start));
        if (isTaken && isSmallRead(array, head)) {
            reads.noteRead(shadow.id, index, placeOf(site, head, 0));
        }
        return isTaken;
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
    private boolean adds(Site site, int visit, Shadow shadow, long start, int variable, int head, int name, int cells) {
        if (!enters()) {
            return false;
        }
        long entry = footprint.add(shadow.id, start, placeOf(site, head, 0), 0, head, name, cells);
        Footprint.touch(entry, variable, visit, Ownership.leaveOut(thread, 1));
        accesses++;
        return true;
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
        return isOpen;
    }

    private void clear() {
        footprint.clear();
        reads.clear();
        accesses = 0;
        lastReread = 0;
    }

    /** A thread that takes longer is in a long loop, whose entries are whole. */
    private void awaitLeaving() {
        long since = System.nanoTime();
        do {
            Native.pause(0);
        } while (Memory.UNSAFE.getBooleanVolatile(this, INSIDE) && System.nanoTime() - since < PATIENCE_NANOS);
    }
}
