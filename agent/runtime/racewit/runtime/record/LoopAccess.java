package racewit.runtime.record;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Traits;

/** One access of an {@link ArrayLoop}, over all its trips. */
final class LoopAccess {
    Site site;
    boolean writes;
    /** Null in a replay that is not recorded. */
    Shadow shadow;
    int last;
    int stride;
    /** What its records need, while the array loop is open. */
    Object array;
    ClassInfo type;
    int head;
    boolean isShared;

    /** This does not keep the array alive. */
    private Shadows.Entry entry;

    void set(Site at, Shadows.Entry arrayEntry, int lastIndex, int step) {
        if (site != at) {
            site = at;
            writes = at.is(Traits.WRITES);
        }
        entry = arrayEntry;
        shadow = entry == null ? null : entry.shadow;
        last = lastIndex;
        stride = step;
    }

    void hold(ThreadState thread) {
        array = entry.get();
        type = ClassInfo.of(array.getClass());
        head = site.accessHead | thread.silence;
    }

    /** Its element in the trip after which so many are left. */
    int index(int left) {
        return last - left * stride;
    }
}
