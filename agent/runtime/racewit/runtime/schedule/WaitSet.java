package racewit.runtime.schedule;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.vm.Memory;

/** A monitor's own wait set, or a condition of a {@code ReentrantLock} or a write lock. */
public final class WaitSet {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long OWNER = Memory.UNSAFE.objectFieldOffset(
            java.util.concurrent.locks.AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    private static final long NANOS_PER_MILLI = 1_000_000;

    public final Shadow condition;

    public final Object object;
    /** The synchroniser of the condition's lock; null for a monitor. */
    public final Object synchronizer;

    private WaitSet(Object object, Object synchronizer) {
        this.object = object;
        this.synchronizer = synchronizer;
        condition = Shadows.of(object);
    }

    /** Null unless the current thread holds the lock, and that lock is one that the agent models. */
    public static WaitSet of(Object object, boolean isCondition) {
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

    /** Really waits, at most so long. Gives whether the thread was interrupted. */
    public boolean block(long nanos) {
        try {
            if (synchronizer == null) {
                object.wait(nanos == FOREVER ? 0 : Math.max(nanos - 1, 0) / NANOS_PER_MILLI + 1);
            } else if (nanos == FOREVER) {
                ((Condition) object).await();
            } else {
                ((Condition) object).awaitNanos(nanos);
            }
            return false;
        } catch (InterruptedException interrupted) {
            return true;
        }
    }

    /** Really wakes everyone. */
    public void wakeAll() {
        if (synchronizer == null) {
            object.notifyAll();
        } else {
            ((Condition) object).signalAll();
        }
    }
}
