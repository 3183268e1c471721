package racewit.runtime.jdk;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;

/** A family of JDK classes whose methods mean the same things. */
public enum Model {
    LOCK,
    READ_LOCK,
    STAMPED_LOCK,
    LATCH,
    SEMAPHORE,
    /** The state of a synchroniser that the program or a traced class builds on. */
    SYNCHRONIZER,
    ATOMIC,
    ATOMIC_ARRAY,
    FIELD_UPDATER,
    VAR_HANDLE,
    UNSAFE,
    REFLECTED_FIELD,
    ADDER,
    PHASER,
    FUTURE,
    PROMISE,
    MAP,
    KEY_SET,
    QUEUE,
    /** A queue that takes no locks, and so has no point where a call takes effect. */
    LOCK_FREE_QUEUE,
    /** A view or an iterator of a concurrent map or queue. */
    CONCURRENT_VIEW,
    /** A collection, builder or formatter with no synchronisation of its own, or a view of one. */
    CONTAINER,
    /** An entry of a map, which may write through to it. */
    ENTRY,
    SYNCHRONIZED_CONTAINER,
    CONCURRENT_CONTAINER,
    THREAD,
    RUNTIME,
    EXECUTOR,
    STREAM,
    REFERENCE_QUEUE,
    SECURE_RANDOM,
    /** Any other JDK class whose instances may change. */
    UNKNOWN;

    /** Whether its instances may only lead to the object that holds their state. */
    boolean standsForAnother() {
        return switch (this) {
            case LOCK, READ_LOCK, STAMPED_LOCK, LATCH, SEMAPHORE, KEY_SET, QUEUE, LOCK_FREE_QUEUE, CONCURRENT_VIEW,
                    CONTAINER, ENTRY, SYNCHRONIZED_CONTAINER, CONCURRENT_CONTAINER -> true;
            default -> false;
        };
    }

    /** Whether it counts also where the JDK uses it for ends of its own. */
    boolean synchronises() {
        return switch (this) {
            case CONTAINER, ENTRY, SYNCHRONIZED_CONTAINER, UNKNOWN, STREAM, EXECUTOR, PROMISE, REFERENCE_QUEUE,
                    SECURE_RANDOM, RUNTIME -> false;
            default -> true;
        };
    }

    /** Whether it is a collection that threads may use at once, with no monitor. */
    boolean isConcurrentCollection() {
        return this == MAP || this == QUEUE || this == LOCK_FREE_QUEUE || this == CONCURRENT_CONTAINER;
    }

    /** What the method that a site calls means on this class, or null. */
    Operation operation(ClassInfo info, Site site) {
        switch (this) {
            case LOCK:
            case READ_LOCK:
            case STAMPED_LOCK:
                return LockOperation.of(this, site);
            case LATCH:
            case SEMAPHORE:
                return CounterOperation.of(site);
            case ADDER:
            case FUTURE:
            case RUNTIME:
                return ChannelOperation.of(this, site);
            case PHASER:
                return PhaserOperation.of(site);
            case MAP:
            case KEY_SET:
                return MapOperation.of(this, site);
            case QUEUE:
            case LOCK_FREE_QUEUE:
                return QueueOperation.of(this, info, site);
            case CONCURRENT_VIEW:
                return ChannelOperation.ofWhole(site);
            case CONTAINER:
            case SYNCHRONIZED_CONTAINER:
            case CONCURRENT_CONTAINER:
            case UNKNOWN:
                return ContainerOperation.of(this, info, site);
            case THREAD:
                return ThreadOperation.of(site);
            case EXECUTOR:
                return ObjectOperation.ofExecutor(site);
            case STREAM:
                return ObjectOperation.STEP;
            case ENTRY:
                return site.name.equals("setValue") ? ContainerOperation.of(this, info, site) : null;
            case PROMISE:
                return PromiseOperation.of(site);
            case REFERENCE_QUEUE:
                return site.name.equals("poll") || site.name.equals("remove") ? ObjectOperation.COLLECT : null;
            case SECURE_RANDOM:
                return site.name.startsWith("next") ? ObjectOperation.RANDOM : null;
            default:
                return MemoryOperation.of(this, info, site);
        }
    }
}
