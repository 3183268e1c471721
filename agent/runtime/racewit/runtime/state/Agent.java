package racewit.runtime.state;

import jdk.internal.vm.annotation.Stable;
import racewit.runtime.vm.Native;

/** The settings that the Rust side starts the runtime with. */
public final class Agent {
    /** False while the JVM boots. Until then, no hook may initialise a class. */
    @Stable
    public static boolean live;
    /** False in a replay that is not recorded. */
    public static boolean recording;
    /** Whether hot sites may leave owned objects' accesses out of the log. */
    @Stable
    public static boolean summarising;
    /** Whether a hook has run out of heap or stack. What it was to log is lost, so nothing is logged after it. */
    public static boolean exhausted;
    /** The address of the counter that stamps records. */
    @Stable
    public static long clock;
    /** 1 if this JVM began by recording, or else -1. The JIT folds no stable field that is false. */
    @Stable
    private static int recorded;

    private Agent() {
    }

    public static void configure(long clockAddress, boolean record, boolean fullDetail) {
        clock = clockAddress;
        recording = record;
        recorded = record ? 1 : -1;
        summarising = !fullDetail;
    }

    /** Whether nothing is recorded for the life of this JVM. */
    public static boolean neverRecords() {
        return recorded < 0;
    }

    /** Stops observing, so that the program does not get an error where it cannot expect one. */
    public static void giveUp() {
        exhausted = true;
        recording = false;
        try {
            Native.giveUp();
        } catch (StackOverflowError again) {
            // It is said again when the JVM ends.
        }
    }
}
