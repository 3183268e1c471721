package racewit.runtime;

import java.util.List;

/** A thread of the agent's own that hands the baton on, and ends a run in which every thread is blocked for good. */
final class Steward implements Runnable {
    private static final int FOUND = 66;
    /** How often it looks at a thread that has the baton, at threads that all wait, and at those that run freely. */
    private static final int BUSY_MICROS = 150;
    private static final int IDLE_MICROS = 2_000;
    private static final int FREE_MICROS = 100_000;
    private static final long LOOK_NANOS = 100_000_000;
    /** Longer than the watchdog takes to name a deadlock, which says more. */
    private static final long STANDSTILL_NANOS = 2_500_000_000L;

    /** Whether the run is part of a search, or the replay of a failure. */
    static boolean isWanted;
    private static volatile boolean hasBegun;

    private long lookedAt = System.nanoTime();
    private long movedAt = lookedAt;
    private long records;

    static void begin() {
        hasBegun = true;
        Director.startDaemon(new Steward());
    }

    /** A steered run is watched by its director's thread. One more would change the ids of the program's. */
    static void takeOver() {
        if (isWanted && !hasBegun) {
            hasBegun = true;
            new Steward().run();
        }
    }

    @Override
    public void run() {
        Baton.steward = ExploreNative.register();
        Rota rota = new Rota();
        while (true) {
            ExploreNative.block(Baton.isOver() ? FREE_MICROS : rota.tend() ? BUSY_MICROS : IDLE_MICROS);
            if (System.nanoTime() - lookedAt > LOOK_NANOS) {
                lookedAt = System.nanoTime();
                endIfStuck(Exploration.living());
            }
        }
    }

    private void endIfStuck(List<Member> living) {
        boolean keepsJvmAlive = false;
        long logged = 0;
        for (Member member : living) {
            keepsJvmAlive |= !member.actor.thread.isDaemon();
            logged += member.actor.log.position();
            movedAt = isBlocked(member) ? movedAt : lookedAt;
        }
        movedAt = keepsJvmAlive && logged == records ? movedAt : lookedAt;
        records = logged;
        // A thread of the JDK's, which is none of these, tells the program when a process has ended.
        if (lookedAt - movedAt > STANDSTILL_NANOS && ProcessHandle.current().children().count() == 0) {
            for (Member member : living) {
                if (!member.actor.thread.isDaemon()) {
                    Troubles.stuck(member);
                }
            }
            Runtime.getRuntime().halt(FOUND);
        }
    }

    private static boolean isBlocked(Member member) {
        Thread.State state = member.state();
        return (state == Thread.State.BLOCKED || state == Thread.State.WAITING) && !member.actor.gated;
    }
}
