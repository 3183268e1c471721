package racewit.runtime.schedule.serial;

import java.util.ArrayDeque;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Hands the baton on, first in first out. Only the steward calls it.
 *
 * <p>The order must not depend on how fast the machine is. So the threads that became ready during a turn queue up
 * in the order of their starts, and sleeps end by a clock that counts turns.
 */
final class Rota {
    /** How far that clock goes on at a yield, at the end of a full turn, and at any hand-over. */
    static final long YIELD_NANOS = 100_000;
    static final long QUANTUM_NANOS = 300_000;
    private static final long TURN_NANOS = 10_000;
    /** However slow the turns are, a sleep lasts at most this much longer than it should. */
    private static final long MAX_OVERSLEEP = 1_000_000_000;
    /** A program that switches threads more often runs freely from then on, or it would take minutes. */
    private static final int MAX_TURNS = 20_000;

    /** The baton's clock. Its holder may move it on. */
    static volatile long now;

    private final ArrayDeque<Runner> queue = new ArrayDeque<>();
    private Runner last;
    private int turns;

    /** Ends the holder's turn if it cannot use it, and begins the next. Gives whether any thread has the baton. */
    boolean tend() {
        Runner holder = Baton.holder;
        if (holder != null && holder.isRunning()) {
            return true;
        }
        Baton.holder = null;
        Baton.settle(null);
        queueTheReady();
        if (!queueSleepers() || queue.isEmpty()) {
            return false;
        }
        last = queue.remove();
        last.isQueued = false;
        last.beginTurn();
        now += TURN_NANOS;
        Baton.holder = last;
        ExploreNative.unblock(last.task);
        if (++turns == MAX_TURNS) {
            Baton.abandon();
        }
        return true;
    }

    private void queueTheReady() {
        Runner[] runners = Baton.runners;
        last = turns == 0 && runners.length > 0 ? runners[0] : last;
        for (Runner runner : runners) {
            if (runner.state() == Thread.State.TERMINATED) {
                Baton.retire(runner);
            } else if (runner != last) {
                queueIfReady(runner);
            }
        }
        queueIfReady(last);
    }

    private void queueIfReady(Runner runner) {
        if (runner.isAtGate && !runner.isQueued && !runner.isSleeping) {
            runner.isQueued = true;
            queue.add(runner);
        }
    }

    /** With nobody else ready, the first sleep is due at once. Gives false if one that is due has yet to end. */
    private boolean queueSleepers() {
        while (true) {
            Runner first = null;
            for (Runner runner : Baton.runners) {
                first = runner.isSleeping && (first == null || runner.dueAt < first.dueAt) ? runner : first;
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
