package racewit.runtime.schedule.replay;

import racewit.runtime.vm.PlanAim;

/**
 * Holds one thread at one visit, as a preemption would, while the others go as far as they can. Sleepers are waited
 * for only until one has passed the other place. The thread that is to pass waits at a gate until the first is held.
 */
final class Pause extends Aim {
    /** A thread that has had all its time is still held for this part of it, which the bound leaves room for. */
    private static final int LEAST_SHARE = 20;

    private final Step step;
    private final Step gate;
    private final int role;
    private final long longest;
    private final long patience;
    private volatile Arrival held;
    private boolean isOver;
    private volatile boolean isPassed;

    /** Takes the number of the aims that come before it. */
    Pause(Steerer steerer, FlatPlan flat, int start, int index) {
        super(steerer, flat, start);
        step = new Step(at, flat.words[start + PlanAim.THREAD], flat.number(start + PlanAim.VISIT));
        gate = new Step(flat.words[start + PlanAim.GATE], flat.words[start + PlanAim.GATE_THREAD],
                flat.number(start + PlanAim.GATE_VISIT));
        role = 2 * index;
        longest = flat.words[start + PlanAim.LIMIT] * PrefixWatch.MILLIS;
        patience = flat.words[start + PlanAim.PATIENCE] * PrefixWatch.MILLIS;
    }

    @Override
    boolean hears(long key) {
        return super.hears(key) || key == gate.key;
    }

    @Override
    void before(Arrival arrival) {
        boolean isAtGate;
        synchronized (this) {
            isAtGate = gate.isTakenBy(arrival);
            if (step.isTakenBy(arrival) && held == null) {
                steerer.show(arrival, role);
                held = arrival;
                reachIf(!TestReplay.isStored());
            }
        }
        if (held == arrival) {
            hold(arrival);
            return;
        }
        if (isAtGate && held == null) {
            awaitHeld(arrival);
        }
        notePassing(arrival);
    }

    /** The time that the others compute on their way is no delay: they would have taken it in any order. */
    private void hold(Arrival arrival) {
        Hold hold = new Hold(arrival, steerer, role + 1);
        long limit = timeLeft(arrival);
        long excused = 0;
        while (hold.goesOn(limit + excused) && !(isPassed && hold.quiet() > steerer.settling)) {
            excused = isPassed ? excused : Math.min(hold.busy(), patience);
        }
        synchronized (this) {
            isOver = true;
        }
        end(arrival, hold, limit, excused, isPassed);
    }

    private void awaitHeld(Arrival arrival) {
        Hold hold = new Hold(arrival, steerer, role);
        long limit = timeLeft(arrival);
        long excused = 0;
        while (held == null && hold.goesOn(limit + excused)) {
            excused = Math.min(hold.busy(), patience);
        }
        end(arrival, hold, limit, excused, held != null);
    }

    /** The holds of one thread share the bound on its delay. */
    private long timeLeft(Arrival arrival) {
        return Math.max(longest - steerer.delayOf(arrival.thread), longest / LEAST_SHARE);
    }

    private void end(Arrival arrival, Hold hold, long limit, long excused, boolean hasServed) {
        hold.end();
        steerer.hasHeld(arrival.thread, Math.min(hold.nanos() - excused, limit) + (hasServed ? 0 : excused));
    }

    private synchronized void notePassing(Arrival arrival) {
        boolean passes = held != null && !isOver && !isPassed && arrival.site.key == until;
        if (passes && (held.subject == null || arrival.subject == null || held.subject == arrival.subject)) {
            steerer.show(arrival, role + 1);
            reachIf(TestReplay.isStored());
            isPassed = true;
        }
    }

    /** A stored witness has done its part only once the other thread has passed. */
    private void reachIf(boolean isDue) {
        if (isDue) {
            steerer.reach("; \"" + held.thread.name() + "\" is held up");
        }
    }

    /** One visit to one place, by one thread or by any that was started. */
    private static final class Step {
        final long key;
        private final long lineage;
        private final int visit;
        private int arrivals;

        Step(long key, long lineage, int visit) {
            this.key = key;
            this.lineage = lineage;
            this.visit = visit;
        }

        boolean isTakenBy(Arrival arrival) {
            long own = arrival.thread.logical.lineage;
            return arrival.site.key == key && (lineage == PlanAim.ANY_CHILD ? own != PlanAim.ROOT && ++arrivals == visit
                    : own == lineage && arrival.visit == visit);
        }
    }
}
