package racewit.runtime.schedule;

/** A thread of the program, which can say what it waits for. Another thread asks. */
public interface Blockable {
    /** Fills in whom it waits for, if that is one certain thread. */
    void explain(Blocked blocked);

    /** The thread whose end it waits for, or null. */
    Thread joined();
}
