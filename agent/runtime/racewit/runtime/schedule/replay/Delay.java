package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.ThreadState;

/**
 * For how long a plan holds up a thread that could run, by a clock on which computing takes no time. A failure that
 * needs a long delay, such as a generous time-out that expires, is no fault of the program.
 */
final class Delay {
    private final ThreadPlan[] plans;
    /** By thread: at which checkpoint it was last held, and for how long. */
    private final int[] heldAt;
    private final long[] heldFor;
    private volatile long longest;

    Delay(ThreadPlan[] plans) {
        this.plans = plans;
        heldAt = new int[plans.length];
        heldFor = new long[plans.length];
    }

    long nanos() {
        return longest;
    }

    /** So much time has passed in which no thread passed a checkpoint. It counts if they all waited for a sleeper. */
    void elapse(long nanos) {
        boolean sleeps = false;
        for (ThreadPlan plan : plans) {
            ThreadState thread = plan.thread;
            if (thread != null && !plan.completed && StuckRunDetector.isBusy(thread)) {
                if (thread.javaThread.getState() == Thread.State.RUNNABLE) {
                    return;
                }
                sleeps = true;
            }
        }
        for (int i = 0; sleeps && i < plans.length; i++) {
            if (plans[i].isHeldUp()) {
                heldFor[i] = (heldAt[i] == plans[i].progress() ? heldFor[i] : 0) + nanos;
                heldAt[i] = plans[i].progress();
                atLeast(heldFor[i]);
            }
        }
    }

    /** A time-out that the plan ends early stands for a delay of all the time that it had left. */
    synchronized void atLeast(long nanos) {
        longest = Math.max(longest, nanos);
    }
}
