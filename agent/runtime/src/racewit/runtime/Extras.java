package racewit.runtime;

/** The part of a shadow that only threads, synchronisers and a few other objects need. */
final class Extras {
    /** A thread's: whether it has been unparked since it last parked. */
    boolean permit;
    /** A thread's: whether it is a shutdown hook. */
    boolean isHook;
    /** A latch's or a semaphore's: whether its first count has been logged. */
    boolean counted;
    /** A lock's: whether a thread has tried it and found it taken. */
    boolean wasBusy;
    /** A map's: the questions that a note has been logged for, as bits. */
    int asked;
    /** A JDK container's: its name in reports, where that is the name of a wrapper such as a HashSet. */
    int nameId;
    /** An array's: the trails of the last sweeps that read it and wrote it. */
    Sweep.Trail readTrail;
    Sweep.Trail writeTrail;
    /** An array's: whether a note says that it has been swept while shared. */
    boolean isSweepNoted;

    /** In a replay, the threads that wait on the object. Its lock guards these three. */
    final Bag<Wait> waiters = new Bag<>();
    /** How many threads have given the monitor back until their turn. */
    int pollers;
    /** How often the agent has woken everyone. A wake-up that it did not cause is a real signal. */
    int wakings;

    /** Null if no sweep has been admitted. */
    Sweep.Trail trail(boolean writes) {
        return writes ? writeTrail : readTrail;
    }
}
