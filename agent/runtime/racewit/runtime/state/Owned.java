package racewit.runtime.state;

/** What the agent keeps beside an object while one thread has it to itself. */
public abstract class Owned {
    /** {@link #owner} once a second thread has touched the object. */
    public static final int SHARED = -1;

    /** The object that holds this in a field. A clone's copy of the field points at the original. */
    public final Object object;
    /** The number of the only thread that has touched the object, 0 if none has, or {@link #SHARED}. */
    public int owner;
    /** The owner's last unlogged read and write: site and visit, and {@link ThreadState#progress}. */
    public long readStep;
    public long readProgress;
    public long writeStep;
    public long writeProgress;

    Owned(Object object, int owner) {
        this.object = object;
        this.owner = owner;
    }

    /** Takes over from the object's earlier state. */
    final void succeed(Owned earlier) {
        owner = earlier.owner;
        readStep = earlier.readStep;
        readProgress = earlier.readProgress;
        writeStep = earlier.writeStep;
        writeProgress = earlier.writeProgress;
    }

    /** Casts what a shadow field holds. The JIT tests for a final class faster than for this one. */
    public static Owned of(Object held) {
        return held instanceof Bare bare ? bare : (Shadow) held;
    }

    /** All that an object gets if only hot sites touch it. It is half the size of a {@link Shadow}. */
    public static final class Bare extends Owned {
        public Bare(Object object, int owner) {
            super(object, owner);
        }
    }
}
