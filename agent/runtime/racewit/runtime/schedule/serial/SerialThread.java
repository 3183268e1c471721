package racewit.runtime.schedule.serial;

import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * A thread that runs only in its turn.
 *
 * <p>It may block in any way that the JDK has, and none is intercepted. The JVM wakes it as usual, and it then waits
 * at the gate before its next step.
 */
final class SerialThread {
    private static final long MILLIS = 1_000_000;
    /** A thread that is runnable to Java, but asleep for this long, waits for input or for a class initialiser. */
    private static final long NATIVE_PATIENCE = 25 * MILLIS;
    /** One that uses this much processor time and takes no step may be spinning on something unobserved. */
    private static final long SPIN_PATIENCE = 500 * MILLIS;

    final ThreadState thread;
    /** The operating system's number for it; 0 until it has come to its first gate. */
    volatile int task;
    volatile boolean isAtGate;
    /** Whether its turn was taken from it while it ran, so that nobody waits for it to block. */
    volatile boolean isLoose;
    /** Whether it is in a sleep, and when that ends by the real clock and by the scheduler's. */
    volatile boolean isSleeping;
    long wakesAt;
    long dueAt;
    /** How many steps it has taken in this turn. */
    int steps;
    boolean isQueued;

    private long awakeAt;
    private int stepsSeen;
    private long cpuAtStep;

    SerialThread(ThreadState thread) {
        this.thread = thread;
    }

    /** Called by the scheduler's thread. */
    void beginTurn() {
        steps = 0;
        stepsSeen = -1;
        awakeAt = System.nanoTime();
    }

    /** Whether it can use its turn. Called by the scheduler's thread. */
    boolean isRunning() {
        long now = System.nanoTime();
        if (ExploreNative.isAsleep(task)) {
            return isAtGate || state() == Thread.State.RUNNABLE && now - awakeAt < NATIVE_PATIENCE;
        }
        awakeAt = now;
        long cpu = Native.cpuTime(thread.javaThread);
        if (steps != stepsSeen) {
            stepsSeen = steps;
            cpuAtStep = cpu;
        }
        isLoose = cpu < 0 || cpu - cpuAtStep > SPIN_PATIENCE;
        return !isLoose;
    }

    /** Whether it is blocked or at its gate, and not on its way from the one to the other. */
    boolean isSettled() {
        if (isAtGate || isLoose) {
            return true;
        }
        return task == 0 ? state() == Thread.State.NEW || state() == Thread.State.TERMINATED
                : ExploreNative.isAsleep(task);
    }

    Thread.State state() {
        return ThreadState.current().stateOf(thread);
    }
}
