package racewit.runtime.schedule.serial;

import java.util.ArrayDeque;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Hands the turn on, first in first out. Only the scheduler's thread calls it.
 *
 * <p>The order must not depend on how fast the machine is. So the threads that became ready during a turn queue up
 * in the order of their starts, and sleeps end by a clock that counts turns.
 */
final class FifoPolicy {
    /** How far that clock goes on at a yield, at the end of a full turn, and at any hand-over. */
    static final long YIELD_NANOS = 100_000;
    static final long QUANTUM_NANOS = 300_000;
    private static final long TURN_NANOS = 10_000;
    /** However slow the turns are, a sleep lasts at most this much longer than it should. */
    private static final long MAX_OVERSLEEP = 1_000_000_000;
    /** A program that switches threads more often runs freely from then on, or it would take minutes. */
    private static final int MAX_TURNS = 20_000;

    /** The scheduler's clock. Its holder may move it on. */
    static volatile long now;

    private final ArrayDeque<SerialThread> queue = new ArrayDeque<>();
    private SerialThread last;
    private int turns;

    /** Ends the holder's turn if it cannot use it, and begins the next. Gives whether any thread has the turn. */
    boolean tend() {
        SerialThread holder = SerialScheduler.holder;
        if (holder != null && holder.isRunning()) {
            return true;
        }
        SerialScheduler.holder = null;
        SerialScheduler.settle(null);
        queueTheReady();
        if (!queueSleepers() || queue.isEmpty()) {
            return false;
        }
        last = queue.remove();
        last.isQueued = false;
        last.beginTurn();
        now += TURN_NANOS;
        SerialScheduler.holder = last;
        ExploreNative.unblock(last.task);
        if (++turns == MAX_TURNS) {
            SerialScheduler.abandon();
        }
        return true;
    }

    private void queueTheReady() {
        SerialThread[] threads = SerialScheduler.threads;
        last = turns == 0 && threads.length > 0 ? threads[0] : last;
        for (SerialThread serial : threads) {
            if (serial.state() == Thread.State.TERMINATED) {
                SerialScheduler.retire(serial);
            } else if (serial != last) {
                queueIfReady(serial);
            }
        }
        queueIfReady(last);
    }

    private void queueIfReady(SerialThread serial) {
        if (serial.isAtGate && !serial.isQueued && !serial.isSleeping) {
            serial.isQueued = true;
            queue.add(serial);
        }
    }

    /** With nobody else ready, the first sleep is due at once. Gives false if one that is due has yet to end. */
    private boolean queueSleepers() {
        while (true) {
            SerialThread first = null;
            for (SerialThread serial : SerialScheduler.threads) {
                first = serial.isSleeping && (first == null || serial.dueAt < first.dueAt) ? serial : first;
            }
            if (first == null) {
                return true;
            }
            boolean isOverdue = System.nanoTime() - first.wakesAt > MAX_OVERSLEEP;
            if (first.dueAt > now && !queue.isEmpty() && !isOverdue) {
                return true;
            }
            if (!first.isAtGate && !isOverdue) {
                return false;
            }
            now = Math.max(now, first.dueAt);
            first.isSleeping = false;
            queueIfReady(first);
        }
    }
}
