package racewit.runtime.record;

import racewit.runtime.state.LogicalThread;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ThreadState;

/** A thread with its log. The agent's own threads are no more than this. */
@SuppressWarnings("this-escape")
public class LoggedThread extends ThreadState {
    public final Log log = new Log(this);
    /** Each is null until it first needs one. */
    public Stretch stretch;
    ArrayLoop arrayLoop;

    public LoggedThread(Thread thread, LogicalThread logical, boolean unseen) {
        super(thread, logical, unseen);
    }

    /** The current thread's state, or null. */
    public static LoggedThread current() {
        return (LoggedThread) ThreadState.current();
    }

    @Override
    protected final void shares(Shadow shadow, Object base, int owner, long index) {
        Sharing.share(this, shadow, base, owner, index);
    }
}
