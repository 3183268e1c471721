package dev.racewit.junit;

import java.util.concurrent.locks.ReentrantLock;

/** What {@link Replay} and {@link RaceFree} do around one test, for the frameworks that are not Jupiter. */
final class Watch {
    /** A JVM forces one schedule at a time. */
    private static final ReentrantLock REPLAYING = new ReentrantLock();

    private final String test;
    private final RaceFree raceFree;
    private final StoredWitness witness;

    /** Begins, on the thread that runs the test. One of the annotations may be null. */
    Watch(Class<?> testClass, Replay replay, RaceFree raceFree) {
        AgentCheck.require(replay != null ? "@Replay" : "@RaceFree");
        this.raceFree = raceFree;
        test = Agent.runningTest();
        if (test == null) {
            throw new IllegalStateException("racewit cannot tell which test this thread runs. In JUnit 4, have its"
                    + " rule outside any Timeout: @Rule(order = Integer.MIN_VALUE)");
        }
        witness = replay == null ? null : force(testClass, replay);
    }

    /** Gives what the test ends with, or null if it passes. One that was skipped stays so. */
    Throwable end(Throwable thrown, boolean isSkipped) {
        String failure = witness == null ? null : release(thrown != null);
        if (failure == null && raceFree != null && !isSkipped) {
            failure = Agent.requireNoFindings(test, thrown == null ? raceFree.explore() : 0);
        }
        if (failure == null || isSkipped) {
            return thrown;
        } else if (thrown == null) {
            return new AssertionError(failure);
        }
        thrown.addSuppressed(new AssertionError(failure));
        return thrown;
    }

    private StoredWitness force(Class<?> testClass, Replay replay) {
        REPLAYING.lock();
        try {
            return StoredWitness.force(test, testClass, replay);
        } catch (RuntimeException | AssertionError failure) {
            REPLAYING.unlock();
            throw failure;
        }
    }

    private String release(boolean hasFailed) {
        try {
            return witness.release(hasFailed);
        } finally {
            REPLAYING.unlock();
        }
    }
}
