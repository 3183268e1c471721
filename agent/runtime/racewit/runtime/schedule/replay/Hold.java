package racewit.runtime.schedule.replay;

/** Keeps a thread at its step. It has nothing else to do, so it is the one to look at what the others are doing. */
final class Hold {
    private static final long NAP_NANOS = 100_000;

    /** Of several that are held, the one with the least goes on first. */
    final int rank;

    private final Arrival arrival;
    private final Steerer steerer;
    private final long began = Clock.now();
    private boolean wasInterrupted;

    /** When it last looked, when another thread last ran, and when one last could still wake by itself. */
    private long lookedAt = began;
    private long ranAt = began;
    private long sleptAt = began;
    private long busy;

    Hold(Arrival arrival, Steerer steerer, int rank) {
        this.arrival = arrival;
        this.steerer = steerer;
        this.rank = rank;
        arrival.thread.isHeld = true;
        steerer.add(this);
    }

    /** Lets a moment pass, which grows with the hold. Gives whether the thread may be held any longer. */
    boolean goesOn(long limit) {
        if (arrival.monitor == null) {
            ThreadPlan.nap(NAP_NANOS + (System.nanoTime() - arrival.time) / 64);
        } else {
            wasInterrupted |= Waiters.giveBack(arrival.monitor);
        }
        Activity others = Activity.ofAll();
        // Only the first may find that nothing moves.
        boolean isFirst = steerer.isFirst(this);
        long now = Clock.now();
        busy += others == Activity.RUNNING ? now - lookedAt : 0;
        lookedAt = now;
        ranAt = isFirst && others != Activity.RUNNING ? ranAt : now;
        sleptAt = isFirst && others == Activity.BLOCKED ? sleptAt : now;
        return now - began < limit && now - sleptAt < steerer.settling && steerer.isActive();
    }

    /** For how long no other thread has run. */
    long quiet() {
        return Clock.now() - ranAt;
    }

    /** For how much of the hold others have run. */
    long busy() {
        return busy;
    }

    long nanos() {
        return Clock.now() - began;
    }

    void end() {
        arrival.thread.isHeld = false;
        steerer.remove(this);
        if (wasInterrupted) {
            arrival.thread.javaThread.interrupt();
        }
    }
}
