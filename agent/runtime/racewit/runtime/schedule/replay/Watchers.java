package racewit.runtime.schedule.replay;

import java.util.PriorityQueue;

/** The thread plans that sleep until another has passed so many checkpoints. Its callers have hidden their threads. */
final class Watchers {
    private final PriorityQueue<Watcher> queue = new PriorityQueue<>(1);
    private volatile int soonest = Integer.MAX_VALUE;

    /** It is woken once. */
    synchronized void add(ThreadPlan plan, int checkpoints) {
        queue.add(new Watcher(plan, checkpoints));
        soonest = Math.min(soonest, checkpoints);
    }

    /** Whether any waits for no more than so many. */
    boolean areDue(int passed) {
        return passed >= soonest;
    }

    /** Wakes those. */
    synchronized void wake(int passed) {
        while (areDue(passed)) {
            ThreadPlan due = queue.remove().plan;
            soonest = queue.isEmpty() ? Integer.MAX_VALUE : queue.element().checkpoints;
            due.wake();
        }
    }

    private static final class Watcher implements Comparable<Watcher> {
        final ThreadPlan plan;
        final int checkpoints;

        Watcher(ThreadPlan plan, int checkpoints) {
            this.plan = plan;
            this.checkpoints = checkpoints;
        }

        @Override
        public int compareTo(Watcher other) {
            return Integer.compare(checkpoints, other.checkpoints);
        }
    }
}
