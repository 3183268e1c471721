package racewit.runtime.state;

/** What the hook before a call must know of the method that the site reached last. */
public abstract class CallTarget {
    /** The receiver's class; null for a static method. */
    public final ClassInfo receiver;
    public final boolean meansNothing;

    protected CallTarget(ClassInfo receiver, boolean meansNothing) {
        this.receiver = receiver;
        this.meansNothing = meansNothing;
    }

    protected abstract boolean awaitsOthers();

    protected abstract boolean takesReadLock();
}
