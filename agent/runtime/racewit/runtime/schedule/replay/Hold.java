package racewit.runtime.schedule.replay;

import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Native;

/** Keeps a thread at its step. It has nothing else to do, so it is the one to look at what the others are doing. */
final class Hold {
    private static final long NAP_NANOS = 100_000;

    /** What the other threads are doing, at most. */
    private enum Others { BLOCKED, ASLEEP, RUNNING }

    private final Arrival arrival;
    private final Steerer steerer;
    private boolean wasInterrupted;

    /** When another thread last ran, and when one last could still wake by itself. */
    private long ranAt;
    private long sleptAt;

    Hold(Arrival arrival, Steerer steerer) {
        this.arrival = arrival;
        this.steerer = steerer;
        ranAt = arrival.time;
        sleptAt = arrival.time;
        arrival.thread.isHeld = true;
        steerer.add(this);
    }

    /** Lets a moment pass, which grows with the hold. Gives whether the thread may be held any longer. */
    boolean goesOn(long limit) {
        if (arrival.monitor == null) {
            ThreadPlan.nap(NAP_NANOS + nanos() / 64);
        } else {
            wasInterrupted |= Waiters.giveBack(arrival.monitor);
        }
        // Of several that are held, only the first may find that nothing moves.
        Others others = steerer.isFirst(this) ? look() : Others.RUNNING;
        long now = System.nanoTime();
        ranAt = others == Others.RUNNING ? now : ranAt;
        sleptAt = others == Others.BLOCKED ? sleptAt : now;
        return now - arrival.time < limit && now - sleptAt < steerer.settling && steerer.isActive();
    }

    /** For how long no other thread has run. */
    long quiet() {
        return System.nanoTime() - ranAt;
    }

    long nanos() {
        return System.nanoTime() - arrival.time;
    }

    void end() {
        arrival.thread.isHeld = false;
        steerer.remove(this);
        if (wasInterrupted) {
            arrival.thread.javaThread.interrupt();
        }
    }

    /** A thread in native code waits for input, unless it is loading a class. */
    private static Others look() {
        Others most = Others.BLOCKED;
        for (ThreadState other : ThreadTable.all()) {
            Thread.State state = other.isHeld || other.servesTestRunner && !other.isNested() ? Thread.State.WAITING
                    : other.javaThread.getState();
            if (state == Thread.State.NEW
                    || state == Thread.State.RUNNABLE && !(other.isVisible() && Native.isInNative(other.javaThread))) {
                return Others.RUNNING;
            }
            most = state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING ? Others.ASLEEP : most;
        }
        return most;
    }
}
