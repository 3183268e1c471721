package racewit.runtime.schedule.replay;

import racewit.runtime.vm.PlanAim;

/**
 * Holds one thread at one visit, as a preemption would, while the others go as far as they can. Sleepers are waited
 * for only until one has passed the other place.
 */
final class Pause extends Aim {
    private final long lineage;
    private final int visit;
    private final long limit;
    private int arrivals;
    private Arrival held;
    private boolean isOver;
    private volatile boolean isPassed;

    Pause(Steerer steerer, FlatPlan flat, int start) {
        super(steerer, flat, start);
        lineage = flat.words[start + PlanAim.THREAD];
        visit = flat.number(start + PlanAim.VISIT);
        limit = flat.words[start + PlanAim.LIMIT] * PrefixWatch.MILLIS;
    }

    @Override
    void before(Arrival arrival) {
        if (!takes(arrival)) {
            return;
        }
        Hold hold = new Hold(arrival, steerer);
        while (hold.goesOn(limit) && !(isPassed && hold.quiet() > steerer.settling)) {
            continue;
        }
        synchronized (this) {
            isOver = true;
        }
        hold.end();
        steerer.hasHeld(hold.nanos());
    }

    /** Gives whether this is the one to hold. */
    private synchronized boolean takes(Arrival arrival) {
        if (held == null && arrival.site.key == at && isMeant(arrival)) {
            held = arrival;
            steerer.reach(arrival, null);
            return true;
        }
        boolean passes = held != null && !isOver && !isPassed && arrival.site.key == until;
        if (passes && (held.subject == null || arrival.subject == null || held.subject == arrival.subject)) {
            isPassed = true;
            steerer.show(arrival);
        }
        return false;
    }

    private boolean isMeant(Arrival arrival) {
        long own = arrival.thread.logical.lineage;
        return lineage == PlanAim.ANY_CHILD ? own != PlanAim.ROOT && ++arrivals == visit
                : own == lineage && arrival.visit == visit;
    }
}
