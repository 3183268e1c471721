package racewit.runtime;

import java.util.LinkedHashMap;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** The offsets of the JDK's private fields that every supported JDK has. */
final class Offsets {
    static final long INTERRUPTED = Memory.UNSAFE.objectFieldOffset(Thread.class, "interrupted");
    static final long ACCESS_ORDER = Memory.UNSAFE.objectFieldOffset(LinkedHashMap.class, "accessOrder");
    static final long SYNCHRONIZER_STATE = Memory.UNSAFE.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");

    private Offsets() {
    }
}
