package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Counter;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;

/**
 * What the agent keeps beside one object.
 *
 * <p>Its lock makes an access and its record one step. The lock can be stolen from a holder that is blocked or slow,
 * so that it never deadlocks the program; the price is then a record out of order.
 *
 * <p>Where threads only read for long, they stop taking it, and say in their own state what they are reading. Whoever
 * takes it next waits for them.
 *
 * <p>The plain fields need no fences of their own, also on a processor that reorders. Those that order records change
 * only under the lock, which is taken by compare-and-set and left by a releasing store. {@link #locker} changes under
 * the program's lock. A thread that reads a stale {@link #owner} of 0 fails its compare-and-set. The owner's last
 * accesses may be read a moment late by the second thread, which can only lose a note.
 */
public final class Shadow {
    /** {@link #owner} once a second thread has touched the object. */
    public static final int SHARED = -1;
    /** Hands out the {@link #firstNumber}s. */
    public static final Counter ELEMENTS = new Counter();

    /** {@link #holder} while readers need no lock, and how many reads in a row by several threads make it so. */
    private static final int OPEN = -1;
    private static final int READS_TO_OPEN = 4096;
    private static final long HOLDER = Memory.UNSAFE.objectFieldOffset(Shadow.class, "holder");
    private static final long OWNER = Memory.UNSAFE.objectFieldOffset(Shadow.class, "owner");
    private static final long RELEASED = Memory.UNSAFE.objectFieldOffset(Shadow.class, "released");
    private static final int NUMBER_BITS = 24;
    private static final int NUMBER_MASK = (1 << NUMBER_BITS) - 1;
    private static final Counter IDS = new Counter();
    private static final int SPINS = 64;
    private static final long PATIENCE_NANOS = 1_000_000_000;
    private static final long CALLBACK_PATIENCE_NANOS = 2_000_000;

    public final long id;
    /** The object that holds this in a field. A clone's copy of the field points at the original. */
    public final Object object;
    /** What has its {@linkplain Shadows mark}, if anything does. */
    public final Object marked;
    /** The number of the only thread that has touched the object, 0 if none has, or {@link #SHARED}. */
    public int owner;
    /** That thread's {@link Card} for it, and the token that keeps the card. */
    public int card;
    Object cardToken;
    /** For a shared array in a footprint: the first of the numbers that stand for its elements, and their count. */
    public long firstNumber;
    public int length;
    /** The last logged write's thread and stamp, and how many writes have been logged. */
    public int writer;
    public long writeStamp;
    public int writes;

    /** The owner's {@link ThreadState#progress} at that write. What it wrote unlogged before may be overwritten. */
    public long loggedWriteProgress;
    /** A bit for each part of it that has been written since it was shared. */
    private char rewritten;
    /** Likewise, but set before the write and also for a footprint's; and for each part that rereads are taken of. */
    public char changed;
    public char reread;
    /** How often parts were read that have not changed, and since the last write the others; while that is of use. */
    public int plainReads;
    public int quietReads;
    /** How often it has become constant again. */
    public byte relapses;
    /** How many reads by several threads have taken the lock since anything else did. */
    private char reads;
    /** The only thread that has logged reads since the last write, 0 if none has, or {@link #SHARED}. */
    public int reader;
    /** The thread that last took the object's monitor, or the lock that it stands for. */
    public int locker;
    /** The owner's last access, logged or not. */
    public int lastSite;
    /** By a slot shifted so far: the claim on it. Null until there is one. */
    public Claim[] claims;
    public byte claimShift;
    /** The stamp of the monitor's last release, above the number of the thread; 0 while that is not known. */
    private long released;
    private ShadowExtras extras;
    /** The number of the thread that has the lock. Storing a reference would cost a barrier of the collector's. */
    private volatile int holder;

    Shadow(Object object, Object marked) {
        this.marked = marked;
        this.object = object;
        ThreadState thread = ThreadState.current();
        id = thread == null ? reserveIds(1) : thread.nextObjectId();
    }

    /** Gives the first of so many unused ids. */
    public static long reserveIds(int count) {
        return IDS.take(count);
    }

    /** The state that few objects need. */
    public ShadowExtras extras() {
        return extras != null ? extras : addExtras();
    }

    @DontInline
    private synchronized ShadowExtras addExtras() {
        if (extras == null) {
            extras = new ShadowExtras();
        }
        return extras;
    }

    /** That state, if the object has any. */
    public ShadowExtras extrasIfAny() {
        return extras;
    }

    /** A JDK container's name. A HashSet's iterators lead to the map inside it, which so has the set's name. */
    public int containerName(ClassInfo info) {
        return extras != null && extras.nameId != 0 ? extras.nameId : info.jdkAncestor().nameId();
    }

    /** Notes that a thread uses the object, which is {@code base} for the addresses of its variables. */
    public void touch(ThreadState thread, Object base) {
        touch(thread, base, -1);
    }

    /** Likewise, for one element if the object is an array. */
    public void touch(ThreadState thread, Object base, long index) {
        if (owner != thread.number && owner != SHARED) {
            claim(thread, base, index);
        }
    }

    @DontInline
    private void claim(ThreadState thread, Object base, long index) {
        int before = owner;
        while (before != thread.number && before != SHARED) {
            if (Memory.UNSAFE.compareAndSetInt(this, OWNER, before, before == 0 ? thread.number : SHARED)) {
                if (before != 0) {
                    Shadows.markAsShared(this);
                    thread.shares(this, base, before, index);
                }
                return;
            }
            before = Memory.UNSAFE.getIntVolatile(this, OWNER);
        }
    }

    /** Whether a write would be the first to this part since the object was shared. */
    public boolean isFirstRewrite(long slot) {
        return owner == SHARED & (rewritten & partOf(slot)) == 0;
    }

    /** Notes such a write, under its lock. */
    public void noteRewrite(long slot) {
        rewritten |= (char) partOf(slot);
    }

    private static int partOf(long slot) {
        return 1 << (slot >> NoteFields.PART_SHIFT & (1 << NoteFields.PART_BITS) - 1);
    }

    /** A thread has taken the object's monitor, or the lock that it stands for. */
    public void lockedBy(ThreadState thread) {
        locker = thread.number;
        released = 0;
    }

    /** That thread has logged its release, with this stamp. Another may have the monitor already. */
    public void releasedBy(ThreadState thread, long stamp) {
        Memory.UNSAFE.putLongRelease(this, RELEASED, stamp << NUMBER_BITS | thread.number & NUMBER_MASK);
    }

    /** For the thread that has just taken the monitor: a stamp that the last section's records do not pass. */
    public long releaseStamp() {
        long last = Memory.UNSAFE.getLongAcquire(this, RELEASED);
        return last != 0 && (last & NUMBER_MASK) == locker ? last >>> NUMBER_BITS : Long.MAX_VALUE;
    }

    public void lock(ThreadState thread) {
        take(thread);
        reads = 0;
    }

    /** Like {@link #lock}, for one read. */
    public void lockToRead(ThreadState thread) {
        if (holder == OPEN) {
            thread.reading = id;
            if (holder == OPEN) {
                return;
            }
            thread.reading = 0;
        }
        take(thread);
        if (reader == SHARED) {
            reads++;
        }
    }

    public boolean isHeldBy(ThreadState thread) {
        return holder == thread.number;
    }

    /** Whether an access by this thread would now follow another thread's. */
    boolean isContended(ThreadState thread) {
        return reader != thread.number && (reader != 0 || writer != thread.number && writer != 0);
    }

    public void unlock(ThreadState thread) {
        if (holder == thread.number) {
            Memory.UNSAFE.putIntRelease(this, HOLDER, reads < READS_TO_OPEN ? 0 : OPEN);
        } else if (thread.reading == id) {
            thread.stopReading();
        }
    }

    private void take(ThreadState thread) {
        if (Agent.recording && !Memory.UNSAFE.compareAndSetInt(this, HOLDER, 0, thread.number)) {
            contend(thread);
        }
    }

    @DontInline
    private void contend(ThreadState thread) {
        long since = 0;
        for (int tries = 0; ; tries++) {
            int number = holder;
            boolean free = number == 0 || number == OPEN || number == thread.number;
            if (!free && tries >= SPINS) {
                since = since == 0 ? System.nanoTime() : since;
                free = isStalled(thread, ThreadTable.numbered(number), since);
            }
            if (free && Memory.UNSAFE.compareAndSetInt(this, HOLDER, number, thread.number)) {
                if (number == OPEN) {
                    awaitReaders(thread);
                }
                return;
            }
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Native.pause(0);
            }
        }
    }

    private void awaitReaders(ThreadState thread) {
        long since = System.nanoTime();
        for (ThreadState other : ThreadTable.all()) {
            while (other.reading == id && other != thread && !isStalled(thread, other, since)) {
                Native.pause(0);
            }
        }
    }

    /** Whether it is time to stop waiting for another thread. */
    private static boolean isStalled(ThreadState thread, ThreadState other, long since) {
        long patience = other != null && other.isCalledBack() ? CALLBACK_PATIENCE_NANOS : PATIENCE_NANOS;
        return other == null || thread.stateOf(other) != Thread.State.RUNNABLE || System.nanoTime() - since > patience;
    }
}
