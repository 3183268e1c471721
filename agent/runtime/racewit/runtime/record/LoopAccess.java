package racewit.runtime.record;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Traits;

/** One access of an {@link ArrayLoop}, over all its trips. */
final class LoopAccess {
    Site site;
    boolean writes;
    int head;
    /** Null in a replay that is not recorded. */
    Shadow shadow;
    boolean isShared;
    /** The name of the array's class, if it is shared. */
    int name;
    int first;
    int stride;

    /** This does not keep the array alive. */
    private Shadows.Entry entry;

    void set(Site at, Shadows.Entry arrayEntry, boolean shared, int firstIndex, int step) {
        if (site != at) {
            site = at;
            writes = at.is(Traits.WRITES);
            head = at.accessHead;
        }
        entry = arrayEntry;
        shadow = entry == null ? null : entry.shadow;
        isShared = shared;
        name = shared ? ClassInfo.of(array().getClass()).nameId() : 0;
        first = firstIndex;
        stride = step;
    }

    Object array() {
        return entry.get();
    }
}
