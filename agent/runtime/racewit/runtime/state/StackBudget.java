package racewit.runtime.state;

import java.util.Arrays;
import jdk.internal.vm.annotation.ForceInline;

/**
 * How many more stacks one place may take. Racing updates only blur the limits.
 *
 * <p>All copies of a class share a budget. HotSpot never frees the ids that a stack walk gives to methods, so a budget
 * for each copy would make a program that keeps making class loaders grow.
 */
public final class StackBudget {
    static final StackBudget NONE = new StackBudget(0);

    /** How many of a logical thread's visits may take a stack, wherever the other threads are. */
    private static final int FIRST_VISITS = 2;
    private static final int STACKS = 12;

    private static StackBudget[] byPlace = {};

    private int forFirstVisits;
    private int forMeetings;

    private StackBudget(int stacks) {
        forFirstVisits = stacks;
        forMeetings = stacks;
    }

    static synchronized StackBudget of(int place) {
        if (place >= byPlace.length) {
            byPlace = Arrays.copyOf(byPlace, 2 * place);
        }
        if (byPlace[place] == null) {
            byPlace[place] = new StackBudget(STACKS);
        }
        return byPlace[place];
    }

    /** Whether this thread's access is worth a stack: at a logical thread's first visits, and where threads meet. */
    @ForceInline
    public boolean covers(int visit, Shadow shadow, ThreadState thread) {
        return coversVisit(visit) || forMeetings > 0 && shadow.isContended(thread);
    }

    @ForceInline
    public boolean coversVisit(int visit) {
        return visit <= FIRST_VISITS && forFirstVisits > 0;
    }

    /** Pays for a stack that it covers. */
    public void spend(int visit) {
        if (coversVisit(visit)) {
            forFirstVisits--;
        } else {
            forMeetings--;
        }
    }
}
