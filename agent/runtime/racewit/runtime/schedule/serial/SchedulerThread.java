package racewit.runtime.schedule.serial;

import racewit.runtime.vm.exploring.ExploreNative;

/** A thread of the agent's own that hands the turn on. */
final class SchedulerThread implements Runnable {
    /** How often it looks at a thread that has the turn, and at threads that all wait. */
    private static final int BUSY_MICROS = 150;
    private static final int IDLE_MICROS = 2_000;

    @Override
    public void run() {
        SerialScheduler.schedulerTask = ExploreNative.register();
        FifoPolicy policy = new FifoPolicy();
        while (!SerialScheduler.isOver()) {
            ExploreNative.block(policy.tend() ? BUSY_MICROS : IDLE_MICROS);
        }
    }
}
