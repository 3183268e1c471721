package racewit.runtime.schedule.replay;

import java.util.ArrayList;
import java.util.List;
import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;

/** Waits for a replay to run its prefix, and tells a run that is slow from one that has left the schedule. */
final class PrefixWatch {
    static final int TICK_MICROS = 1_000;
    static final long MILLIS = 1_000_000;
    /** How long all threads may be blocked before the run counts as stuck. */
    static final long STALL = 1_000 * MILLIS;

    private final Replay replay;
    private final long patience;
    /** Whether the finding's threads are to block, which they may do before any hook can say that they are there. */
    private final boolean endsBlocked;

    PrefixWatch(Replay replay, long patience, boolean endsBlocked) {
        this.replay = replay;
        this.patience = patience;
        this.endsBlocked = endsBlocked;
    }

    /** Gives false if the replay is over instead. */
    boolean awaitPrefix() {
        long progress = -1;
        long progressed = 0;
        long busy = 0;
        long looked = 0;
        long stall = TestReplay.isStored() ? TestReplay.STALL : STALL;
        while (!replay.isOver()) {
            long sum = 0;
            boolean ready = true;
            for (ThreadPlan plan : replay.plans) {
                plan.wakeWatchersIfBlocked();
                sum += plan.progress();
                ready &= plan.hasRunPrefix();
            }
            for (ThreadPlan plan : replay.goal) {
                ready &= plan.arrived || plan.thread != null && endsBlocked;
            }
            if (ready) {
                return true;
            }
            long now = System.nanoTime();
            if (sum == progress) {
                replay.delay.elapse(now - looked);
            }
            looked = now;
            boolean onTime = sum != progress || TestReplay.isEarly(replay);
            progressed = onTime ? now : progressed;
            busy = onTime || (TestReplay.isStored() ? !TestReplay.isBlocked(replay) : isAnyoneBusy()) ? now : busy;
            // No thread of the program is busy while it waits for another process.
            busy = now - busy > STALL && ProcessHandle.current().children().findAny().isPresent() ? now : busy;
            progress = sum;
            if (now - progressed > STALL && !TestReplay.isStored() && !isLaggardBusy() && replay.freeBystanders()) {
                progressed = now;
                busy = now;
            }
            if (now - busy > stall || now - progressed > patience) {
                ThreadPlan laggard = replay.laggard();
                replay.leave(laggard, now - busy > stall ? "all threads are blocked" + whereabouts(laggard)
                        : "nothing has come nearer to it in " + patience / MILLIS / 1000 + " s" + whereabouts(laggard));
            }
            Native.pause(TICK_MICROS * (1 + replay.plans.length / 1_000));
        }
        return false;
    }

    private boolean isAnyoneBusy() {
        List<ThreadState> threads;
        synchronized (replay) {
            threads = new ArrayList<>(replay.threads);
        }
        for (ThreadState thread : threads) {
            if (StuckRunDetector.isBusy(thread)) {
                return true;
            }
        }
        return false;
    }

    private boolean isLaggardBusy() {
        for (ThreadPlan plan : replay.plans) {
            if (replay.lags(plan) && plan.thread != null && StuckRunDetector.isBusy(plan.thread)) {
                return true;
            }
        }
        return false;
    }

    private static String whereabouts(ThreadPlan plan) {
        String stack = plan == null || plan.thread == null ? "" : plan.thread.describeStack(4);
        return stack.isEmpty() ? "" : "; it is" + stack;
    }
}
