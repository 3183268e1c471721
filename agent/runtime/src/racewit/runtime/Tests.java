package racewit.runtime;

/** Tests, each of which is a strand of its own. The Rust side calls these for the JUnit extension. */
final class Tests {
    private Tests() {
    }

    /** Whether a replayed deadlock is left for the test to report, with the JVM running on. */
    static boolean endsOnlyTheTest() {
        return false;
    }
}
