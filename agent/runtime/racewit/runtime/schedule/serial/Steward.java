package racewit.runtime.schedule.serial;

import racewit.runtime.vm.exploring.ExploreNative;

/** A thread of the agent's own that hands the baton on. */
final class Steward implements Runnable {
    /** How often it looks at a thread that has the baton, and at threads that all wait. */
    private static final int BUSY_MICROS = 150;
    private static final int IDLE_MICROS = 2_000;

    @Override
    public void run() {
        Baton.steward = ExploreNative.register();
        Rota rota = new Rota();
        while (!Baton.isOver()) {
            ExploreNative.block(rota.tend() ? BUSY_MICROS : IDLE_MICROS);
        }
    }
}
