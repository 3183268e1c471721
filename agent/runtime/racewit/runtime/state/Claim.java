package racewit.runtime.state;

/** Which stretches have a part of an object in their footprints. The shadow's lock guards it. */
public final class Claim {
    /** The thread that has claimed it to write, or 0; and the number of that thread's stretch. */
    public int writer;
    public long writing;
    /** Likewise, the latest to read; and the latest stretch in which any other thread has claimed that, or 0. */
    public int reader;
    public long reading;
    public long othersReading;

    /** How many accesses are to be logged one by one, since threads have met here; and how many that was at first. */
    public int rest;
    public int lastRest;
}
