package racewit.stubs;

import racewit.runtime.state.ClassInfo;

/** Stands for {@link Class} with the field that the agent adds to it. The agent renames this class away. */
public final class ClassFields {
    /** Its type spares every hook a cast. */
    public ClassInfo racewit$state;
}
