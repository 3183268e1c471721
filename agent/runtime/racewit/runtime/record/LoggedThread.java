package racewit.runtime.record;

import racewit.runtime.state.Actor;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Strand;

/** A thread with its log. The agent's own threads are no more than this. */
@SuppressWarnings("this-escape")
public class LoggedThread extends Actor {
    public final Log log = new Log(this);
    /** Null until it first needs one. */
    Sweep sweep;

    public LoggedThread(Thread thread, Strand strand, boolean unseen) {
        super(thread, strand, unseen);
    }

    /** The current thread's state, or null. */
    public static LoggedThread current() {
        return (LoggedThread) Actor.current();
    }

    @Override
    protected final void shares(Shadow shadow, Object base, int owner, long index) {
        Ownership.share(this, shadow, base, owner, index);
    }
}
