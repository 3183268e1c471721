package racewit.runtime.state;

/** The way by which an array loop came to an array's last unlogged read, or write. */
public final class LoopTrail {
    /** The {@link ThreadState#progress} of that access. If the array has another, the trail is out of date. */
    public long progress;
    public int stride;
    public int trips;
    /** How many accesses each trip makes; 0 for a bulk operation, which is one step. */
    public int accesses;

    /** How many trips before the one to the element {@code last} it was at {@code index}; 0 if it was not. */
    public int tripsBack(int last, long index) {
        long distance = last - index;
        boolean hits = stride != 0 && distance % stride == 0 && distance / stride > 0 && distance / stride < trips;
        return hits ? (int) (distance / stride) : 0;
    }
}
