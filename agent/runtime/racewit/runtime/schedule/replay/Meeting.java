package racewit.runtime.schedule.replay;

import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.IdentityList;

/**
 * Brings a race about with no prefix. A thread that reaches either access is held until another reaches the other, on
 * the same variable. If none can, it is let go, and the next visit is tried.
 */
final class Meeting extends Aim {
    /** How long one thread is held while the others sleep, and while they run; and how long all are together. */
    private static final long IDLE_LIMIT = 900 * PrefixWatch.MILLIS;
    private static final long LIMIT = 5_000 * PrefixWatch.MILLIS;
    private static final long BUDGET = 6_000 * PrefixWatch.MILLIS;

    private final IdentityList<Arrival> waiting = new IdentityList<>();
    private long spent;

    /** The two that have met, in their order, and how many of them have made their access. */
    private volatile Arrival[] pair;
    private volatile int done;

    Meeting(Steerer steerer, FlatPlan flat, int start) {
        super(steerer, flat, start);
    }

    @Override
    void before(Arrival arrival) {
        if (!admits(arrival)) {
            return;
        }
        Hold hold = new Hold(arrival, steerer, 0);
        while (pair == null && hold.goesOn(LIMIT) && hold.quiet() < IDLE_LIMIT) {
            continue;
        }
        leave(arrival, hold.nanos());
        Arrival[] met = pair;
        while (met != null && steerer.leavesStanding && (met[0] == arrival || met[1] == arrival)) {
            ThreadPlan.nap(IDLE_LIMIT);
        }
        if (met != null && met[1] == arrival) {
            awaitAccesses(1);
        }
        hold.end();
    }

    /** The first stays until the second has made its access too. */
    @Override
    void after(ThreadState thread) {
        Arrival[] met = pair;
        int rank = done;
        if (met != null && rank < met.length && met[rank].thread == thread) {
            done = rank + 1;
            awaitAccesses(met.length);
        }
    }

    private synchronized boolean admits(Arrival arrival) {
        boolean isVolatile = arrival.site.field != null && arrival.site.field.isVolatile;
        if (pair != null || spent > BUDGET || arrival.subject == null || isVolatile) {
            return false;
        }
        for (int i = 0; i < waiting.size() && pair == null; i++) {
            Arrival other = waiting.get(i);
            boolean isFirst = other.site.key == at;
            if (arrival.site.key == (isFirst ? until : at) && arrival.isOnVariableOf(other)) {
                Arrival[] met = {isFirst ? other : arrival, isFirst ? arrival : other};
                steerer.hasHeld(other.thread, arrival.time - other.time);
                steerer.meet(met[0], met[1]);
                pair = met;
            }
        }
        waiting.add(arrival);
        return true;
    }

    private synchronized void leave(Arrival arrival, long nanos) {
        waiting.remove(arrival);
        spent += nanos;
    }

    private void awaitAccesses(int count) {
        for (long began = System.nanoTime(); done < count && System.nanoTime() - began < IDLE_LIMIT; ) {
            ThreadPlan.nap(PrefixWatch.MILLIS / 10);
        }
    }
}
