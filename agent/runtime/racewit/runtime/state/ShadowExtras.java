package racewit.runtime.state;

import java.lang.ref.WeakReference;

/** The part of a shadow that only threads, synchronisers and a few other objects need. */
public final class ShadowExtras {
    /** A thread's: whether it has been unparked since it last parked. */
    public boolean permit;
    /** A thread's: whether it is a shutdown hook. */
    public boolean isHook;
    /** A latch's or a semaphore's: whether its first count has been logged. */
    public boolean counted;
    /** A lock's: whether a thread has tried it and found it taken. */
    public boolean wasBusy;
    /** The uses that a note has been logged for, as bits. */
    public int asked;

    /** A container's: a bit for each thread that is known to replace its elements. */
    public long replacers;

    /** A file descriptor's: the number of what it leads to, once that is known. */
    public long channel;

    /** A spliterator's: its concurrent collection. */
    public WeakReference<Object> source;
    /** A JDK container's: its name in reports, where that is the name of a wrapper such as a HashSet. */
    public int nameId;

    /** What a scheduler keeps of the threads that wait on the object. The object's lock guards it. */
    public Object waiters;
}
