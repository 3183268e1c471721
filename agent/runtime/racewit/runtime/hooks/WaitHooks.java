package racewit.runtime.hooks;

import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Hidden;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.jdk.Threads;
import racewit.runtime.jdk.Wait;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.WaitSet;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Wakes;

/**
 * What instrumented code calls in place of waiting, signalling and parking, so that a replay can leave the real
 * call out. Their frames are hidden from stack traces.
 */
public final class WaitHooks {
    private WaitHooks() {
    }

    /** The receiver of a call that is replaced. If it is null, the next instruction throws. */
    public static void receiver(Object receiver, int id) {
        ProgramThread thread = receiver == null ? ProgramThread.current() : null;
        if (thread != null) {
            thread.callOnNull = Sites.get(id);
        }
    }

    @Hidden
    public static void waitOn(Object monitor, int id) throws InterruptedException {
        waitOn(monitor, 0, 0, 0, id);
    }

    @Hidden
    public static void waitOn(Object monitor, long millis, int id) throws InterruptedException {
        waitOn(monitor, millis, 0, 1, id);
    }

    @Hidden
    public static void waitOn(Object monitor, long millis, int nanos, int id) throws InterruptedException {
        waitOn(monitor, millis, nanos, 2, id);
    }

    @Hidden
    private static void waitOn(Object monitor, long millis, int nanos, int arity, int id) throws InterruptedException {
        boolean legal = millis >= 0 && nanos >= 0 && nanos < 1_000_000;
        long limit = millis == 0 && nanos == 0 ? WaitSet.FOREVER : finite(TimeUnit.MILLISECONDS.toNanos(millis));
        Wait wait = legal && Agent.live ? Wait.begin(monitor, false, limit, true, id) : null;
        boolean threw = true;
        try {
            if (wait != null && wait.emulate()) {
                threw = false;
            } else if (arity == 0) {
                monitor.wait();
            } else if (arity == 1) {
                monitor.wait(millis);
            } else {
                monitor.wait(millis, nanos);
            }
            threw = false;
        } finally {
            end(wait, threw);
        }
    }

    @Hidden
    public static void timedWait(TimeUnit unit, Object monitor, long time, int id) throws InterruptedException {
        Wait wait = time > 0 && unit != null ? Wait.begin(monitor, false, finite(unit.toNanos(time)), true, id) : null;
        boolean threw = true;
        try {
            if (wait == null || !wait.emulate()) {
                unit.timedWait(monitor, time);
            }
            threw = false;
        } finally {
            end(wait, threw);
        }
    }

    @Hidden
    public static void notifyOn(Object monitor, int id) {
        if (!Agent.live || !Wait.signal(monitor, false, false, id)) {
            monitor.notify();
        }
    }

    @Hidden
    public static void notifyAllOn(Object monitor, int id) {
        if (!Agent.live || !Wait.signal(monitor, false, true, id)) {
            monitor.notifyAll();
        }
    }

    @Hidden
    public static void await(Condition condition, int id) throws InterruptedException {
        Wait wait = Wait.begin(condition, true, WaitSet.FOREVER, true, id);
        boolean threw = true;
        try {
            if (wait == null || !wait.emulate()) {
                condition.await();
            }
            threw = false;
        } finally {
            end(wait, threw);
        }
    }

    @Hidden
    public static void awaitUninterruptibly(Condition condition, int id) {
        Wait wait = Wait.begin(condition, true, WaitSet.FOREVER, false, id);
        if (wait == null || !wait.emulate()) {
            condition.awaitUninterruptibly();
        }
        end(wait, false);
    }

    @Hidden
    public static long awaitNanos(Condition condition, long nanos, int id) throws InterruptedException {
        Wait wait = Wait.begin(condition, true, finite(nanos), true, id);
        try {
            return returned(wait, wait != null && wait.emulate() ? wait.emulatedResult() : condition.awaitNanos(nanos));
        } catch (InterruptedException interrupted) {
            end(wait, true);
            throw interrupted;
        }
    }

    @Hidden
    public static boolean await(Condition condition, long time, TimeUnit unit, int id) throws InterruptedException {
        Wait wait = unit == null ? null : Wait.begin(condition, true, finite(unit.toNanos(time)), true, id);
        try {
            boolean signalled = wait != null && wait.emulate()
                    ? wait.emulatedResult() > 0 : condition.await(time, unit);
            return returned(wait, signalled ? 1 : 0) > 0;
        } catch (InterruptedException interrupted) {
            end(wait, true);
            throw interrupted;
        }
    }

    @Hidden
    public static boolean awaitUntil(Condition condition, Date deadline, int id) throws InterruptedException {
        long millis = deadline == null ? 0 : realDeadline(deadline.getTime()) - System.currentTimeMillis();
        Wait wait = deadline == null ? null
                : Wait.begin(condition, true, finite(TimeUnit.MILLISECONDS.toNanos(millis)), true, id);
        try {
            boolean signalled = wait != null && wait.emulate()
                    ? wait.emulatedResult() > 0 : condition.awaitUntil(deadline);
            return returned(wait, signalled ? 1 : 0) > 0;
        } catch (InterruptedException interrupted) {
            end(wait, true);
            throw interrupted;
        }
    }

    @Hidden
    public static void signal(Condition condition, int id) {
        if (!Wait.signal(condition, true, false, id)) {
            condition.signal();
        }
    }

    @Hidden
    public static void signalAll(Condition condition, int id) {
        if (!Wait.signal(condition, true, true, id)) {
            condition.signalAll();
        }
    }

    @Hidden
    public static void park(int id) {
        park(Parking.PLAIN, null, 0, id);
    }

    @Hidden
    public static void park(Object blocker, int id) {
        park(Parking.BLOCKER, blocker, 0, id);
    }

    /** Gives the time that is left to sleep, in a {@link TimeUnit} or else in milliseconds. */
    @Hidden
    public static long sleep(Object unit, long time) {
        ProgramThread thread = Agent.live && Scheduling.hearsAll() ? ProgramThread.visible() : null;
        if (thread == null || time <= 0) {
            return time;
        }
        TimeUnit scale = unit == null ? TimeUnit.MILLISECONDS : (TimeUnit) unit;
        return scale.convert(Scheduling.get().sleepOff(thread, scale.toNanos(time)), TimeUnit.NANOSECONDS);
    }

    @Hidden
    public static void parkNanos(long nanos, int id) {
        park(Parking.NANOS, null, nanos, id);
    }

    @Hidden
    public static void parkNanos(Object blocker, long nanos, int id) {
        park(Parking.BLOCKER_NANOS, blocker, nanos, id);
    }

    @Hidden
    public static void parkUntil(long deadline, int id) {
        park(Parking.UNTIL, null, deadline, id);
    }

    @Hidden
    public static void parkUntil(Object blocker, long deadline, int id) {
        park(Parking.BLOCKER_UNTIL, blocker, deadline, id);
    }

    @Hidden
    public static void park(Object unsafe, boolean absolute, long time, int id) {
        park(absolute ? Parking.UNSAFE_UNTIL : Parking.UNSAFE, null, time, id);
    }

    @Hidden
    @DontInline
    private static void park(Parking how, Object blocker, long time, int id) {
        ProgramThread thread = ProgramThread.at(id);
        int visit = thread == null ? 0 : Threads.beforePark(thread, Sites.get(id));
        if (thread != null && visit == 0) {
            return;
        }
        switch (how) {
            case PLAIN -> LockSupport.park();
            case BLOCKER -> LockSupport.park(blocker);
            case NANOS -> LockSupport.parkNanos(time);
            case BLOCKER_NANOS -> LockSupport.parkNanos(blocker, time);
            case UNTIL -> LockSupport.parkUntil(realDeadline(time));
            case BLOCKER_UNTIL -> LockSupport.parkUntil(blocker, realDeadline(time));
            case UNSAFE -> Memory.UNSAFE.park(false, time);
            default -> Memory.UNSAFE.park(true, realDeadline(time));
        }
        if (thread != null) {
            Threads.afterPark(thread, Sites.get(id), visit);
        }
    }

    private static long realDeadline(long millis) {
        return Agent.live ? Scheduling.get().realDeadline(millis) : millis;
    }

    private static long finite(long nanos) {
        return Math.max(0, Math.min(nanos, WaitSet.FOREVER - 1));
    }

    private static void end(Wait wait, boolean threw) {
        if (wait != null) {
            wait.end(Wakes.UNKNOWN, threw);
        }
    }

    private static long returned(Wait wait, long result) {
        return wait == null ? result : wait.returned(result);
    }

    private enum Parking { PLAIN, BLOCKER, NANOS, BLOCKER_NANOS, UNTIL, BLOCKER_UNTIL, UNSAFE, UNSAFE_UNTIL }
}
