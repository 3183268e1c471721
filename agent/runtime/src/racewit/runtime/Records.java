package racewit.runtime;

/** The kinds and flags of records. The trace crate's {@code record.rs} explains them; a test keeps the two alike. */
final class Records {
    static final int MARK = 0;
    static final int READ = 1;
    static final int WRITE = 2;
    static final int UPDATE = 3;
    static final int QUERY = 4;
    static final int MUTATE = 5;
    static final int UNCHANGED = 6;
    static final int ACQUIRE = 7;
    static final int RELEASE = 8;
    static final int BUSY = 9;
    static final int WAIT = 10;
    static final int WAKE = 11;
    static final int NOTIFY = 12;
    static final int NOTIFY_ALL = 13;
    static final int FORK = 14;
    static final int JOIN = 15;
    static final int ALIVE = 16;
    static final int START = 17;
    static final int END = 18;
    static final int COUNTER = 19;
    static final int COUNT = 20;
    static final int BELOW = 21;
    static final int PUBLISH = 22;
    static final int OBSERVE = 23;
    static final int PUT = 24;
    static final int TAKE = 25;
    static final int KEY_READ = 26;
    static final int KEY_PRESENT = 27;
    static final int KEY_WRITE = 28;
    static final int KEY_UPDATE = 29;
    static final int USE = 30;
    static final int INITIALISE = 31;
    static final int TEST = 32;
    static final int FINISH = 33;
    static final int INPUT = 34;
    static final int STACK = 35;
    static final int SUBMIT = 36;
    static final int TASK = 37;
    static final int UNCAUGHT = 38;
    static final int UNSEEN = 39;
    static final int SHARED_NOTE = 40;
    static final int ASKED = 41;
    static final int SKIPPED_READ = 42;
    static final int SKIPPED_WRITE = 43;
    static final int STUCK = 44;
    static final int SWEEP = 45;
    static final int TROUBLE = 46;

    static final int VOLATILE = 1 << 8;
    static final int SILENT = 2 << 8;
    static final int LATE = 4 << 8;
    static final int LOOSE = 8 << 8;
    static final int SHARED = 16 << 8;
    static final int TRY = 32 << 8;
    static final int BLIND = 64 << 8;
    static final int BLOCKING = 128 << 8;

    private Records() {
    }
}
