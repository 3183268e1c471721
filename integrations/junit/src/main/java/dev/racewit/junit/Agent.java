package dev.racewit.junit;

/**
 * The Rust side. No library is loaded for these methods: the JVM finds them in the agent, if it was started with that.
 * Each gives the reason why the test fails, or null. The agent's build compiles this file to learn their names.
 */
final class Agent {
    private Agent() {
    }

    static native String requireNoFindings(String test, int exploredRuns);

    static native String beginReplay(String test, String name, String stored);

    static native String endReplay(String test, String name, String stored, boolean hasFailed);

    /** This gives the id of the test that the current thread runs, or null. */
    static native String runningTest();

    static native String version();
}
