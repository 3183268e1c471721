package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.PlanCodes;

/**
 * How a replay differs when it is of a test.
 *
 * <p>A stored witness is forced in the middle of a suite, mostly on code that has been fixed. It must then give way
 * soon, before the test's own time-outs, and leave its outcome to the test.
 */
public final class TestReplay {
    /** In nanoseconds: how long a stored witness holds threads while those that it waits for are blocked, or run. */
    static final long STALL = 200_000_000;
    static final long PATIENCE = 2_000_000_000;

    private static volatile boolean stored;
    private static volatile String outcome;
    private static volatile Replay running;

    private TestReplay() {
    }

    /** Forces a stored witness on the test that this thread runs. */
    public static void force(long[] words, String[] texts, String test) {
        stored = true;
        outcome = "";
        running = PlanScheduler.start(words, texts, PlanCodes.TEST, test);
    }

    /** Ends that replay, and says how it went. */
    public static String release() {
        if (!stored) {
            return "";
        }
        ThreadState thread = ThreadState.current();
        thread.hide();
        running.abandon("the test ended");
        running.release();
        thread.show();
        thread.logical.steering = null;
        stored = false;
        return outcome;
    }

    static boolean isStored() {
        return stored;
    }

    /** Keeps the outcome of a stored witness. Gives false for any other. */
    static boolean takeOutcome(String message) {
        outcome = message;
        return stored;
    }

    /** Whether waiting costs nothing: no thread is held, and the test has yet to begin, or will end the replay. */
    static boolean isEarly(Replay replay) {
        for (ThreadPlan plan : replay.plans) {
            if (plan.thread != null && plan.thread.isHeld) {
                return false;
            }
        }
        return stored || replay.awaitsTest();
    }

    /** Whether a stored witness waits only for threads that are blocked, as by a lock that the fix has added. */
    static boolean isBlocked(Replay replay) {
        for (ThreadPlan plan : replay.plans) {
            if (replay.lags(plan) && (plan.thread == null || StuckRunDetector.isBusy(plan.thread))) {
                return false;
            }
        }
        return true;
    }
}
