package racewit.runtime.schedule.replay;

import racewit.runtime.vm.Native;

/**
 * Keeps a thread awake for a short wait. Parking and waking take many times as long as most steps, and a replay may
 * have a million turns. It yields meanwhile, since the thread that it waits for may have no core.
 */
final class Spinner {
    private static final int SPINS = 30;
    /** A yield that takes this long may have given the core to another process. Then the next waits do not yield. */
    private static final long SLOW_NANOS = 1_000_000;
    private static final int WAITS_TO_YIELD = 64;

    private int spins;
    private long began;
    private long patience;
    /** How many more waits go without yielding. For a thread with only a few turns, it would not pay. */
    private int abstains = WAITS_TO_YIELD;

    /** Begins a wait, for about so much of which the thread stays awake. */
    void begin(long nanos) {
        spins = 0;
        patience = nanos;
    }

    /** Lets a moment pass. Gives false if the thread had better sleep. */
    boolean spin() {
        if (++spins < SPINS) {
            Thread.onSpinWait();
            return true;
        }
        if (abstains > 0) {
            abstains--;
            return false;
        }
        long now = System.nanoTime();
        began = spins == SPINS ? now : began;
        Native.pause(0);
        long after = System.nanoTime();
        abstains = after - now > SLOW_NANOS ? WAITS_TO_YIELD : 0;
        return after - began < patience;
    }
}
