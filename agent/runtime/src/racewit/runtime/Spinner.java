package racewit.runtime;

/**
 * Keeps a thread awake for a short wait. Parking and waking take many times as long as most steps, and a replay may
 * have a million turns. Threads that have more of them than the machine has cores hand theirs over by yielding.
 */
final class Spinner {
    private static final int SPINS = 30;
    private static final long AWAKE_NANOS = 100_000;
    /** A yield that takes this long may have given the core to another process. Then the next waits do not yield. */
    private static final long SLOW_NANOS = 1_000_000;
    private static final int WAITS_AFTER_SLOW = 64;

    private int spins;
    private long began;
    /** How many more waits go without yielding. */
    private int abstains;

    void begin() {
        spins = 0;
    }

    /** Lets a moment pass. Gives false if the thread had better park. */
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
        abstains = after - now > SLOW_NANOS ? WAITS_AFTER_SLOW : 0;
        return after - began < AWAKE_NANOS;
    }
}
