package racewit.runtime.schedule.replay;

import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.PlanAim;

/** A goal that a run is steered to. It hears of the steps at its places, from threads that are hidden meanwhile. */
abstract class Aim {
    final long at;
    final long until;
    final Steerer steerer;

    Aim(Steerer steerer, FlatPlan flat, int start) {
        this.steerer = steerer;
        at = flat.words[start + PlanAim.AT];
        until = flat.words[start + PlanAim.UNTIL];
    }

    boolean hears(long key) {
        return key == at || key == until;
    }

    abstract void before(Arrival arrival);

    void after(ThreadState thread) {
    }
}
