package racewit.runtime;

/** The channels of an object that threads publish on and observe. The trace crate has the same numbers. */
final class Channels {
    static final long ADDITIONS = 0;
    static final long REMOVALS = 1;
    /** Changes to many elements or keys at once, which every later operation on one of them depends on. */
    static final long BULK = 2;

    private Channels() {
    }
}
