package racewit.stubs;

/** Stands for {@link Class} with the field that the agent adds to it. The agent renames this class away. */
public final class ClassFields {
    /** The class's {@code ClassInfo}. */
    public Object racewit$state;
}
