package racewit.runtime.vm;

import java.util.LinkedHashMap;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** The offsets of the JDK's private fields that every supported JDK has. */
public final class Offsets {
    static final long INTERRUPTED = Memory.UNSAFE.objectFieldOffset(Thread.class, "interrupted");
    public static final long ACCESS_ORDER = Memory.UNSAFE.objectFieldOffset(LinkedHashMap.class, "accessOrder");
    public static final long SYNCHRONIZER_STATE =
            Memory.UNSAFE.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");

    private Offsets() {
    }
}
