package racewit.runtime.record;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.StandIn;
import racewit.runtime.vm.Traits;

/** One access of an {@link ArrayLoop}, over all its trips. */
final class LoopAccess {
    Site site;
    boolean writes;
    int head;
    /** The array's card, if the thread owns it; or else 0. */
    int card;
    /** Null unless the access goes into a footprint. */
    Shadow shadow;
    /** The name of the array's class, if it does. */
    int name;
    int first;
    int stride;

    /** This does not keep the array alive. It is null in a replay that is not recorded. */
    private StandIn standIn;

    void set(Site at, StandIn ofArray, int ownCard, int firstIndex, int step) {
        if (site != at) {
            site = at;
            writes = at.is(Traits.WRITES);
            head = at.accessHead;
        }
        standIn = ofArray;
        card = ownCard;
        shadow = ofArray == null || ownCard != 0 ? null : ofArray.shadow();
        name = shadow != null ? ClassInfo.of(array().getClass()).nameId() : 0;
        first = firstIndex;
        stride = step;
    }

    Object array() {
        return standIn.get();
    }
}
