package racewit.runtime;

/**
 * The part of a {@link Shadow} that is used while one thread has the object to itself. As a superclass, it gets its
 * fields laid out side by side, which the fast path then finds in one cache line.
 */
abstract class Tenancy {
    /** {@link #owner} once a second thread has touched the object. */
    static final int SHARED = -1;

    /** The object that holds this shadow in a field. A clone's copy of the field points at the original. */
    final Object object;
    /** The number of the only thread that has touched the object, 0 if none has, or {@link #SHARED}. */
    int owner;
    /** The owner's last unlogged read and write: site and visit, {@link Actor#progress}, and element. */
    long readStep;
    long readProgress;
    int readIndex;
    long writeStep;
    long writeProgress;
    int writeIndex;

    Tenancy(Object object) {
        this.object = object;
    }
}
