package racewit.runtime;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A monitor's own wait set, or a condition of a {@code ReentrantLock} or a write lock. */
final class WaitSet {
    private static final long OWNER = Memory.UNSAFE.objectFieldOffset(
            java.util.concurrent.locks.AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long POLL_NANOS = 200_000;
    private static final long MAX_POLL_NANOS = 250 * NANOS_PER_MILLI;
    private static final Counter POLLERS = new Counter();

    final Shadow condition;

    private final Object object;
    /** The synchroniser of the condition's lock; null for a monitor. */
    private final Object synchronizer;

    private WaitSet(Object object, Object synchronizer) {
        this.object = object;
        this.synchronizer = synchronizer;
        condition = Shadows.of(object);
    }

    /** Null unless the current thread holds the lock, and that lock is one that the agent models. */
    static WaitSet of(Object object, boolean isCondition) {
        if (object == null || !isCondition) {
            return object != null && Thread.holdsLock(object) ? new WaitSet(object, null) : null;
        }
        ClassInfo info = ClassInfo.of(object.getClass());
        Field outer = info.isJdk && info.name.endsWith("$ConditionObject") ? info.field("this$0") : null;
        Object synchronizer = outer == null ? null : Memory.UNSAFE.getReference(object, outer.offset);
        ClassInfo lock = synchronizer == null ? null : ClassInfo.of(synchronizer.getClass());
        boolean modelled = lock != null && lock.isJdk
                && (lock.host().type() == ReentrantLock.class || lock.host().type() == ReentrantReadWriteLock.class);
        return modelled && Memory.UNSAFE.getReference(synchronizer, OWNER) == Thread.currentThread()
                ? new WaitSet(object, synchronizer) : null;
    }

    void log(Actor actor, int head, Site site, int visit, int knowledge) {
        Shadow lock = synchronizer == null ? condition : Shadows.of(synchronizer);
        int name = synchronizer == null ? Monitors.nameOf(object) : LockOperation.nameOf(synchronizer);
        long slot = synchronizer == null ? Monitors.SLOT : LockOperation.SLOT;
        lock.touch(actor, null);
        lock.lockedBy(actor);
        actor.log.add(head, site, visit, lock.id, name, slot, condition.id, knowledge);
    }

    /** Really waits, at most so long. Gives whether the thread was interrupted. */
    boolean block(long nanos) {
        try {
            if (synchronizer == null) {
                object.wait(nanos == Wait.FOREVER ? 0 : Math.max(nanos - 1, 0) / NANOS_PER_MILLI + 1);
            } else if (nanos == Wait.FOREVER) {
                ((Condition) object).await();
            } else {
                ((Condition) object).awaitNanos(nanos);
            }
            return false;
        } catch (InterruptedException interrupted) {
            return true;
        }
    }

    /** Likewise, for a moment. That is the longer the more threads do it, or they would starve the rest. */
    boolean poll() {
        try {
            return block(Math.min(POLLERS.take(1) * POLL_NANOS, MAX_POLL_NANOS));
        } finally {
            POLLERS.take(-1);
        }
    }

    /** Really wakes everyone, if the agent has anyone waiting here. Gives whether it has. */
    boolean wakeAll() {
        Extras extras = condition.extras();
        if (extras.waiters.size() == 0 && extras.pollers == 0) {
            return false;
        }
        extras.wakings++;
        if (synchronizer == null) {
            object.notifyAll();
        } else {
            ((Condition) object).signalAll();
        }
        return true;
    }
}
