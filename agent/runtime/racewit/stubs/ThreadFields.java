package racewit.stubs;

import racewit.runtime.state.ThreadState;

/** Stands for {@link Thread} with the field that the agent adds to it. The agent renames this class away. */
public final class ThreadFields {
    /** Its type spares every hook a cast. */
    public ThreadState racewit$state;
}
