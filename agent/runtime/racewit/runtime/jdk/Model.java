package racewit.runtime.jdk;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;

/** A family of JDK classes whose methods mean the same things. */
enum Model {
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
    MAP,
    KEY_SET,
    QUEUE,
    /** A queue that takes no locks, and so has no point where a call takes effect. */
    LOCK_FREE_QUEUE,
    /** A view or an iterator of a concurrent map or queue. */
    CONCURRENT_VIEW,
    /** A collection, builder or formatter with no synchronisation of its own, or a view of one. */
    CONTAINER,
    SYNCHRONIZED_CONTAINER,
    CONCURRENT_CONTAINER,
    THREAD,
    RUNTIME,
    EXECUTOR,
    STREAM,
    SECURE_RANDOM,
    /** Any other JDK class whose instances may change. */
    UNKNOWN;

    /** Whether its instances may only lead to the object that holds their state. */
    boolean standsForAnother() {
        return switch (this) {
            case LOCK, READ_LOCK, STAMPED_LOCK, LATCH, SEMAPHORE, KEY_SET, QUEUE, LOCK_FREE_QUEUE, CONCURRENT_VIEW,
                    CONTAINER, SYNCHRONIZED_CONTAINER, CONCURRENT_CONTAINER -> true;
            default -> false;
        };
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
                return StreamOperation.of(site.name);
            case SECURE_RANDOM:
                return site.name.startsWith("next") ? ObjectOperation.RANDOM : null;
            default:
                return MemoryOperation.of(this, info, site);
        }
    }
}
