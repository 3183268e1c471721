package racewit.runtime;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Stable;

/** What the Rust side starts, and the settings that it starts with. */
final class Agent {
    /** False while the JVM boots. Until then, no hook may initialise a class. */
    @Stable
    static boolean live;
    /** False in a replay that is not recorded. */
    static boolean recording;
    /** Whether hot sites may leave owned objects' accesses out of the log. */
    @Stable
    static boolean summarising;
    /** Whether any replay has begun in this JVM. From then on, waits are emulated. */
    static boolean replaying;
    /** Whether a hook has run out of heap or stack. What it was to log is lost, so nothing is logged after it. */
    static boolean exhausted;
    /** Whether there is an {@link Exploration}, and whether its threads run one at a time. */
    static boolean exploring;
    static boolean serial;
    /** The address of the counter that stamps records. */
    @Stable
    static long clock;
    /** 1 if this JVM began by recording, or else -1. The JIT folds no stable field that is false. */
    @Stable
    private static int recorded;

    private Agent() {
    }

    /** Called on the main thread, once the JVM is up. */
    static void start(long clockAddress, boolean record, boolean fullDetail, boolean replay) {
        Native.link();
        clock = clockAddress;
        recording = record;
        recorded = record ? 1 : -1;
        summarising = !fullDetail;
        // A class that a hook initialises could be half done when the next hook needs it.
        Class<?>[] eager = {
            Memory.class, Counter.class, Actor.class, Shadow.class, ClassInfo.class, Shadows.class, Sites.class,
            Models.class, Offsets.class, Threads.class, Inputs.class, Bag.class, Actors.class,
            Tenancy.Bare.class, SmallHooks.class, Visits.class, StackBudget.class,
        };
        for (Class<?> type : eager) {
            Unsafe.getUnsafe().ensureClassInitialized(type);
        }
        if (!replay) {
            // It uses up the id that a replay's own thread will take, so that the program's threads keep theirs.
            Director.newThread(null);
        }
        Actor.adopt(Thread.currentThread(), false);
        live = true;
    }

    /** Whether nothing is recorded for the life of this JVM. */
    static boolean onlyReplays() {
        return recorded < 0;
    }

    /** Stops observing, so that the program does not get an error where it cannot expect one. */
    static void giveUp() {
        exhausted = true;
        recording = false;
        try {
            Native.giveUp();
        } catch (StackOverflowError again) {
            // It is said again when the JVM ends.
        }
    }

    /** Called as the JVM ends. */
    static void stop() {
        if (exhausted) {
            Native.giveUp();
            return;
        }
        Actor actor = Actor.current();
        if (actor != null) {
            actor.hide();
        }
        Replay.abandon("the JVM ended");
        if (recording) {
            StuckRunDetector.checkAtExit();
        }
    }
}
