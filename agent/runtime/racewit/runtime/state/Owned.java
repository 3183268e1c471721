package racewit.runtime.state;

/** What the agent keeps beside an object while one thread has it to itself. */
public abstract class Owned {
    /** {@link #owner} once a second thread has touched the object. */
    public static final int SHARED = -1;

    /** {@link #birth} of an object whose constructor was not seen to be hot. */
    public static final int NOT_NEW = -1;

    /** A field has a cell for its last read and one for its last write, each a step and then a progress. */
    public static final int CELL_WORDS = 2;
    public static final int FIELD_WORDS = 2 * CELL_WORDS;

    private static final long[] NO_CELLS = {};

    /** The object that holds this in a field. A clone's copy of the field points at the original. */
    public final Object object;
    /** The number of the only thread that has touched the object, 0 if none has, or {@link #SHARED}. */
    public int owner;
    /**
     * Its owner's position when it was constructed. Until the owner logs something, it has had no ordinary way to hand
     * the object on, so one last read and write can stand for all.
     */
    public int birth;

    /** The owner's last unlogged accesses to each field since then. */
    public long[] cells = NO_CELLS;

    /** Its other last unlogged read and write: site and visit, and {@link ThreadState#progress}. */
    public long readStep;
    public long readProgress;
    public long writeStep;
    public long writeProgress;

    Owned(Object object, int owner, int birth) {
        this.birth = birth;
        this.object = object;
        this.owner = owner;
    }

    /** Takes over from the object's earlier state. */
    final void succeed(Owned earlier) {
        owner = earlier.owner;
        birth = earlier.birth;
        cells = earlier.cells;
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
        public Bare(Object object, int owner, int birth) {
            super(object, owner, birth);
        }
    }
}
