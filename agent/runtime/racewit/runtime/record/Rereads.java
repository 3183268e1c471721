package racewit.runtime.record;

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
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Row;
import racewit.runtime.vm.Traits;

/**
 * A thread's further reads of <em>constant</em> variables, which nobody has written since they were shared, or for a
 * long time. Its first read is ordered after all that came before, so the others matter only to a write that is yet to
 * come. For that, this footprint has the latest read by each instruction with each set of locks. It outlasts the
 * thread's synchronisations, and ends at the first such write.
 *
 * <p>It shares the lock of the thread's {@link Stretch}, and its way of being inside.
 */
public final class Rereads {
    /** A thread begins after so many stretches, or fewer large ones. It takes more while rereads do not pay. */
    static final int SOONEST = 256;

    private static final int LATEST = 1 << 24;
    /** An object counts as constant after so many reads, and two more for each element. */
    private static final int READS = 16;
    /** If it has been written, that takes so many in a row, and four times as many each time. */
    private static final int QUIET_READS = 1024;
    private static final int MOST_RELAPSES = 12;
    private static final int BLOCK = 1 << Entry.BLOCK_BITS;
    private static final int ALL_PARTS = Character.MAX_VALUE;
    private static final Rereads[] OPEN = new Rereads[256];

    private final Stretch stretch;
    private final LoggedThread thread;
    private final Footprint footprint = new Footprint(Footprint.MOST_BYTES_IN_ALL / 2);
    private volatile boolean isOpen;
    private int seat;
    private long reads;
    private int wait = SOONEST;

    Rereads(Stretch stretch) {
        this.stretch = stretch;
        thread = stretch.thread;
    }

    /**
     * Gives whether a read of a shared object is taken. If so, the thread must {@linkplain Stretch#leave leave} its
     * stretch after it. It is told whether that is long.
     */
    @ForceInline
    public static boolean takeField(LoggedThread thread, Site site, int visit, Shadow shadow, boolean isLong) {
        return !site.is(Traits.WRITES) && mayTake(thread, site, shadow, partOf(site.field.offset), 0)
                && Stretch.of(thread).rereads.takesField(site, visit, shadow, isLong);
    }

    /** Likewise. */
    @ForceInline
    public static boolean takeElement(LoggedThread thread, Site site, int visit, Shadow shadow, Object array, int index,
            boolean isLong) {
        return !site.is(Traits.WRITES) && mayTake(thread, site, shadow, ALL_PARTS, Memory.lengthOf(array))
                && Stretch.of(thread).rereads.takesElement(site, visit, shadow, array, index, isLong);
    }

    /** Gives whether a look at a part of a shared JDK object is taken. */
    public static boolean takeQuery(LoggedThread thread, Site site, int visit, Shadow shadow, long part, int flags,
            int name) {
        if (!mayTake(thread, site, shadow, ALL_PARTS, 0)) {
            return false;
        }
        Rereads own = Stretch.of(thread).rereads;
        long entry = own.enter(site, shadow, part);
        if (entry == 0) {
            entry = own.add(site, shadow, ALL_PARTS, part, Records.QUERY | flags, name, 1);
        }
        boolean isTaken = own.touches(entry, 0, visit);
        own.stretch.leave();
        return isTaken;
    }

    /** Comes before a write, with the shadow locked. */
    @ForceInline
    static void clear(LoggedThread thread, Shadow shadow, long slot) {
        shadow.quietReads = 0;
        if ((shadow.changed & partOf(slot)) == 0 && shadow.owner == Shadow.SHARED) {
            change(thread, shadow, partOf(slot));
        }
    }

    @DontInline
    private static void change(LoggedThread thread, Shadow shadow, int part) {
        shadow.changed |= (char) part;
        if ((shadow.reread & part) != 0) {
            // Parts that are not read one by one have all changed now.
            shadow.changed |= shadow.reread == ALL_PARTS ? shadow.reread : 0;
            endAll(thread);
            thread.log.now().note(Records.SHARED, 0, 0, shadow.id, 0, 0, NoteFields.OVERTAKEN, 0);
        }
    }

    static void endAll(ThreadState caller) {
        for (Rereads open : OPEN) {
            if (open != null) {
                open.close(caller);
            }
        }
    }

    /** Logs the footprint, if it is open. Any thread may call it. */
    void close(ThreadState caller) {
        synchronized (stretch) {
            if (!isOpen) {
                return;
            }
            isOpen = false;
            stretch.close(caller, stretch.number);
            stretch.awaitLeaving(caller);
            footprint.settle(stretch.familiar);
            Native.logFootprint(thread.number, footprint.entries, footprint.used, 0, 0);
            wait = reads >= (long) Stretch.WORTH * footprint.size ? SOONEST : Math.min(LATEST, 4 * wait);
            thread.log.untilRereads = wait;
            OPEN[seat] = null;
        }
    }

    /** Its thread ends. */
    void free() {
        close(thread);
        footprint.free();
    }

    @ForceInline
    private static int partOf(long slot) {
        return 1 << (slot >> 2 & Character.SIZE - 1);
    }

    /** Counts a read of these parts of an object. Racing updates only blur the limits. */
    @ForceInline
    private static boolean mayTake(LoggedThread thread, Site site, Shadow shadow, int parts, int length) {
        if (thread.log.untilRereads != 0 || !Agent.summarising) {
            return false;
        }
        if ((shadow.changed & parts) != 0) {
            if (++shadow.quietReads > QUIET_READS + 2L * length << 2 * shadow.relapses) {
                makeConstant(thread, shadow);
            }
            return false;
        }
        if (shadow.plainReads < READS + 2L * length) {
            shadow.plainReads++;
            return false;
        }
        return site.sharedCredit <= 0 || --site.sharedCredit <= 0;
    }

    @DontInline
    private static void makeConstant(LoggedThread thread, Shadow shadow) {
        if (!shadow.isHeldBy(thread)) {
            shadow.lock(thread);
            shadow.changed = 0;
            shadow.quietReads = 0;
            shadow.plainReads = Integer.MAX_VALUE;
            shadow.relapses = (byte) Math.min(MOST_RELAPSES, shadow.relapses + 1);
            shadow.unlock(thread);
        }
    }

    @DontInline
    private boolean takesField(Site site, int visit, Shadow shadow, boolean isLong) {
        boolean mayRepeat = isLong && shadow.id != Shadows.NO_ID && stretch.opens(1);
        long slot = site.field.offset;
        long entry = enter(site, shadow, slot);
        if (entry == 0) {
            entry = add(site, shadow, partOf(slot), slot, site.accessHead | thread.silence, site.field.nameId(), 1);
        }
        boolean isTaken = touches(entry, 0, visit);
        if (isTaken && mayRepeat) {
            stretch.familiar.add(site, shadow.id, entry, 0, visit, thread.progress);
        }
        return isTaken;
    }

    @DontInline
    private boolean takesElement(Site site, int visit, Shadow shadow, Object array, int index, boolean isLong) {
        boolean mayRepeat = isLong && stretch.opens(1);
        int start = index & -BLOCK;
        long entry = enter(site, shadow, start);
        if (entry == 0) {
            entry = add(site, shadow, ALL_PARTS, start, site.accessHead | thread.silence,
                    ClassInfo.of(array.getClass()).nameId(), Math.min(BLOCK, Memory.lengthOf(array) - start));
        }
        boolean isTaken = touches(entry, index - start, visit);
        if (isTaken && mayRepeat) {
            stretch.familiar.add(site, Familiar.numberOf(shadow, array, index), entry, index - start, visit,
                    thread.progress);
        }
        return isTaken;
    }

    /** The entry of a block, if there is one. The thread is then inside. */
    @ForceInline
    private long enter(Site site, Shadow shadow, long start) {
        stretch.comeIn();
        long entry = isOpen ? footprint.find(shadow.id, start, placeOf(site), 0) : 0;
        if (entry == 0) {
            stretch.leave();
        }
        return entry;
    }

    /** Likewise, for a new one. */
    @DontInline
    private long add(Site site, Shadow shadow, int parts, long start, int head, int name, int cells) {
        if (!(isOpen && footprint.hasRoom(1) || opens())) {
            return 0;
        }
        shadow.lock(thread);
        boolean isConstant = (shadow.changed & parts) == 0;
        shadow.reread |= (char) (isConstant ? parts : 0);
        shadow.unlock(thread);
        stretch.comeIn();
        return isConstant && isOpen ? footprint.add(shadow.id, start, placeOf(site), 0, head, name, cells) : 0;
    }

    /** A variable's first read is not taken, nor one that has no entry. The thread then leaves. */
    @ForceInline
    private boolean touches(long entry, int rank, int visit) {
        if (entry == 0 || Footprint.meets(entry, rank)) {
            stretch.leave();
            return false;
        }
        Footprint.retouch(entry, rank, visit, ++thread.progress);
        reads++;
        return true;
    }

    @ForceInline
    private long placeOf(Site site) {
        return (long) site.place << Row.PLACE_SHIFT | thread.log.heldLocks() & 0xffff_ffffL;
    }

    private boolean opens() {
        synchronized (stretch) {
            if (isOpen && !footprint.grow(1)) {
                close(thread);
            } else if (!isOpen) {
                footprint.clear();
                reads = 0;
                thread.log.openIfNew();
                isOpen = footprint.grow(1) && takesSeat();
                thread.log.untilRereads = isOpen ? 0 : wait;
            }
            return isOpen;
        }
    }

    private boolean takesSeat() {
        synchronized (OPEN) {
            seat = 0;
            while (seat < OPEN.length && OPEN[seat] != null) {
                seat++;
            }
            if (seat < OPEN.length) {
                OPEN[seat] = this;
            }
            return seat < OPEN.length;
        }
    }
}
