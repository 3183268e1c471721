package racewit.runtime.vm.exploring;

/**
 * The Rust side of an exploration. A spot is a followed instruction, whose meaning only that side knows. An operand
 * is given as a term's number, or as {@code InputSources.NO_TERM}, and then as its bits.
 */
public final class ExploreNative {
    private ExploreNative() {
    }

    /** Binds all the others. */
    public static native void link();

    /** Notes an input, and gives its term's number. Its range is inclusive, and empty if there is none. */
    public static native int input(String name, char sort, long bits, long least, long most, int floor,
            String prefix, boolean isDefault);

    /** Gives the number of the term that a spot computes. */
    public static native int apply(int spot, int left, long leftBits, int right, long rightBits);

    /** Notes a decision. Gives false once it wants to hear of no more at this spot. */
    public static native boolean decide(int spot, int left, long leftBits, int right, long rightBits);

    /** Counts that a term was lost at a spot. */
    public static native void loseAt(int spot);

    /** Counts something else that may make the search miss a path. */
    public static native void lose(String what);

    /** Counts an input whose source the search does not vary. */
    public static native void leaveAlone(String name);

    /** Lets others {@link #unblock} the current thread, and gives the operating system's number for it. */
    public static native int register();

    /** Waits at most so long for an unblock, in a way that the program cannot see. It may return early. */
    public static native void block(int micros);

    public static native void unblock(int task);

    /** Whether the operating system has nothing to run for a thread. It knows of a wake-up before the JVM does. */
    public static native boolean isAsleep(int task);
}
