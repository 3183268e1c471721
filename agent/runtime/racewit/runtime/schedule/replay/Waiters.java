package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.WaitSet;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Counter;
import racewit.runtime.vm.IdentityList;

/**
 * The threads that wait on one monitor or condition, whose lock guards all this.
 *
 * <p>The JVM picks whom a signal wakes, and when. So a replay keeps the wait sets itself: a signal marks the waiter
 * whose turn comes first and wakes them all, and each goes back to waiting until it is marked and its turn has come.
 */
final class Waiters {
    /** Nothing wakes a thread whose turn comes after a step on another monitor, so at first it tries not to sleep. */
    private static final int ROUNDS_AWAKE = 4;
    private static final long POLL_NANOS = 200_000;
    private static final long MAX_POLL_NANOS = 250_000_000;
    private static final Counter POLLERS = new Counter();

    private final IdentityList<Waiter> waiting = new IdentityList<>();
    /** How many threads have given the monitor back until their turn. */
    private int pollers;
    /** How often the agent has woken everyone. A wake-up that it did not cause is a real signal. */
    private int wakings;

    private Waiters() {
    }

    static Waiters of(WaitSet set) {
        ShadowExtras extras = set.condition.extras();
        if (extras.waiters == null) {
            extras.waiters = new Waiters();
        }
        return (Waiters) extras.waiters;
    }

    Scheduler.Waited await(ThreadState thread, WaitSet set, Site site, int visit, long nanos, boolean interruptible) {
        Waiter self = new Waiter(ThreadPlan.of(thread), site, visit);
        long began = System.nanoTime();
        boolean interrupted = false;
        waiting.add(self);
        wakeAll(set);
        thread.hide();
        try {
            while (true) {
                long left = nanos == WaitSet.FOREVER ? nanos : nanos - (System.nanoTime() - began);
                ThreadPlan.Turn turn = self.plan == null ? ThreadPlan.Turn.FREE : self.plan.poll(site, visit);
                boolean over = self.signalled || interrupted && interruptible || left <= 0;
                if (turn == ThreadPlan.Turn.NOW && !over && nanos != WaitSet.FOREVER) {
                    self.plan.replay.delay.atLeast(left);
                }
                if (turn == ThreadPlan.Turn.NOW || turn == ThreadPlan.Turn.FREE && over) {
                    break;
                }
                int wakingsBefore = wakings;
                boolean polls = turn == ThreadPlan.Turn.SOON || over;
                boolean isEndless = !polls && nanos == WaitSet.FOREVER;
                if (self.plan != null) {
                    self.plan.awaitsOthers = !over;
                }
                thread.isHeld = turn != ThreadPlan.Turn.FREE && !isEndless;
                interrupted |= polls ? poll(set) : set.block(left);
                self.signalled |= isEndless && !interrupted && wakingsBefore == wakings;
            }
        } finally {
            thread.isHeld = false;
            waiting.remove(self);
            if (interrupted) {
                thread.javaThread.interrupt();
            }
            thread.show();
        }
        return self.signalled ? Scheduler.Waited.SIGNALLED
                : interrupted && interruptible ? Scheduler.Waited.NOT_YET : Scheduler.Waited.UNSIGNALLED;
    }

    /** Gives whether the agent has anyone waiting here. */
    boolean signal(WaitSet set, boolean all) {
        Waiter first = null;
        for (int i = 0; i < waiting.size(); i++) {
            Waiter waiter = waiting.get(i);
            if (!waiter.signalled && (first == null || waiter.rank() < first.rank())) {
                first = waiter;
            }
            waiter.signalled |= all;
        }
        if (first != null) {
            first.signalled = true;
        }
        return wakeAll(set);
    }

    /** Lets others have the monitor of a synchronized method, until it is this thread's turn to enter. */
    static void giveBackUntilTurn(ThreadState thread, Object monitor, Site site, int visit) {
        ThreadPlan plan = ThreadPlan.of(thread);
        boolean interrupted = false;
        for (int round = 0; plan.poll(site, visit).isLater(); round++) {
            if (round < ROUNDS_AWAKE && plan.linger(monitor)) {
                continue;
            }
            plan.awaitsOthers = false;
            thread.isHeld = true;
            plan.givenBack = monitor;
            thread.hide();
            interrupted |= giveBack(monitor);
            thread.show();
            plan.givenBack = null;
            thread.isHeld = false;
        }
        if (interrupted) {
            thread.hide();
            thread.javaThread.interrupt();
            thread.show();
        }
    }

    /** Lets others have a monitor for a moment. Gives whether the thread was interrupted meanwhile. */
    static boolean giveBack(Object monitor) {
        WaitSet set = WaitSet.of(monitor, false);
        of(set).pollers++;
        boolean interrupted = poll(set);
        of(set).pollers--;
        return interrupted;
    }

    /** Really wakes everyone, if the agent has anyone waiting here. Gives whether it has. */
    boolean wakeAll(WaitSet set) {
        if (waiting.size() == 0 && pollers == 0) {
            return false;
        }
        wakings++;
        set.wakeAll();
        return true;
    }

    /** Really waits for a moment. That is the longer the more threads do it, or they would starve the rest. */
    private static boolean poll(WaitSet set) {
        try {
            return set.block(Math.min(POLLERS.take(1) * POLL_NANOS, MAX_POLL_NANOS));
        } finally {
            POLLERS.take(-1);
        }
    }

    private static final class Waiter {
        final ThreadPlan plan;
        boolean signalled;
        private final Site site;
        private final int visit;

        Waiter(ThreadPlan plan, Site site, int visit) {
            this.plan = plan;
            this.site = site;
            this.visit = visit;
        }

        long rank() {
            return plan == null ? ThreadPlan.UNRANKED : plan.wakeRank(site, visit);
        }
    }
}
