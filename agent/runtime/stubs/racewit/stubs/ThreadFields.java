package racewit.stubs;

/** Stands for {@link Thread} with the field that the agent adds to it. The agent renames this class away. */
public final class ThreadFields {
    /** The thread's {@code Actor}. */
    public Object racewit$state;
}
