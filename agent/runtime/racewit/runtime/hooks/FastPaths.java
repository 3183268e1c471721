package racewit.runtime.hooks;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.jdk.Access;
import racewit.runtime.record.LoggedThread;
import racewit.runtime.record.Ownership;
import racewit.runtime.record.Stretch;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;

/**
 * The accesses that need no record, of which hot code has millions. Each method gives the token for the access.
 *
 * <p>They are too long for the first compiler to inline, whose code counts its branches. The optimising one inlines
 * them where they are hot, and folds what is constant for the site.
 */
final class FastPaths {
    private FastPaths() {
    }

    static Object field(Object object, Site site, boolean writes) {
        LoggedThread thread = LoggedThread.current();
        if (site.markOffset > 0 && object != null && thread != null && thread.isQuickAt(site)) {
            int mark = Memory.UNSAFE.getInt(object, site.markOffset);
            if (mark < 0 && Ownership.skipsField(thread, site, -mark, writes)) {
                return null;
            }
            if (mark > 0 && Stretch.takesFamiliar(thread, site, mark)) {
                return thread.stretch;
            }
        }
        return Access.field(object, site, site.id);
    }

    static Object staticField(Site site) {
        LoggedThread thread = LoggedThread.current();
        Shadow shadow = site.statics;
        return shadow != null && thread != null && thread.isQuickAt(site)
                && Stretch.takesFamiliar(thread, site, shadow.id) ? thread.stretch : Access.staticField(site, site.id);
    }

    static Object element(Object array, int index, Site site, boolean writes) {
        LoggedThread thread = LoggedThread.current();
        StandIn standIn = array != null && thread != null && thread.isQuickAt(site)
                ? thread.knownStandIn(array, site.id) : null;
        int mark = standIn == null ? 0 : standIn.mark;
        if (mark < 0 && Ownership.skipsElement(thread, site, -mark, index, writes)) {
            return null;
        }
        return mark > 0 ? sharedElement(thread, standIn, array, index, site)
                : Access.element(array, index, site, site.id);
    }

    /** Inlined, it would cost more to compile than it saves. */
    @DontInline
    private static Object sharedElement(LoggedThread thread, StandIn standIn, Object array, int index, Site site) {
        if (standIn.held instanceof Shadow shadow) {
            long first = shadow.firstNumber;
            if (first != 0 && index >= 0 && index < shadow.length
                    && Stretch.takesFamiliar(thread, site, first + index)) {
                return thread.stretch;
            }
        }
        return Access.element(array, index, site, site.id);
    }

    /** Where nothing is recorded, an access that no plan waits for is only counted. Gives whether this is one. */
    static boolean onlyCounts(Site site) {
        ThreadState thread = ThreadState.visible();
        if (thread == null || !thread.isFreeAt(site, 1)) {
            return false;
        }
        thread.visit(site);
        return true;
    }
}
