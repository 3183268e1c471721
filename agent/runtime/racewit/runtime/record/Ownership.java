package racewit.runtime.record;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Owned;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Traits;

/**
 * Leaves out of the log what hot sites do to objects that one thread owns.
 *
 * <p>Such an object keeps only the last read and write of each field. When a second thread touches it, those are logged
 * as notes, and their sites log everything again for a while, since their objects are not so private after all.
 */
public final class Ownership {
    private Ownership() {
    }

    /** The fast path for a field: a hot site, and an object that this thread owns. The JIT inlines all of it. */
    public static boolean skipsField(Object object, Site site, boolean writes) {
        if (Agent.neverRecords()) {
            return site != null && (site.ignored || site.field != null && onlyCounts(site));
        }
        if (site == null || site.shadowOffset <= 0 || object == null) {
            return site != null && site.ignored;
        }
        Owned owned = Owned.of(Memory.UNSAFE.getReference(object, site.shadowOffset));
        ThreadState thread = ThreadState.current();
        if (owned == null || owned.object != object || !isQuick(thread, site, owned) || !thread.isBusyAt(site)
                || !hasRoom(thread, site, owned)) {
            return false;
        }
        rememberField(thread, site, thread.visitBusily(site, 1), owned, writes);
        return true;
    }

    /** Likewise, for the first access to an object, or for a logical thread that has taken few steps. */
    @DontInline
    public static boolean takesField(ThreadState thread, Site site, Object object) {
        if (site.shadowOffset <= 0 || thread.quickNumber == ThreadState.SLOW || Agent.exhausted) {
            return false;
        }
        Owned known = Owned.of(Memory.UNSAFE.getReference(object, site.shadowOffset));
        Owned owned = known != null ? known : new Owned.Bare(object, thread.number,
                site.is(Traits.CONSTRUCTS) ? thread.position() : Owned.NOT_NEW);
        if (owned.object != object || !isQuick(thread, site, owned)
                || known == null && !Memory.UNSAFE.compareAndSetReference(object, site.shadowOffset, null, owned)) {
            return false;
        }
        makeRoom(thread, site, owned);
        rememberField(thread, site, thread.visit(site), owned, site.is(Traits.WRITES));
        return true;
    }

    /** Likewise, for a static field. */
    public static boolean takesStatic(ThreadState thread, Site site, Shadow shadow) {
        if (site.field.isVolatile || !isQuick(thread, site, shadow)) {
            return false;
        }
        makeRoom(thread, site, shadow);
        rememberField(thread, site, thread.visit(site), shadow, site.is(Traits.WRITES));
        return true;
    }

    public static boolean skipsElement(Object array, int index, Site site, boolean writes) {
        if (Agent.neverRecords()) {
            return site != null && onlyCounts(site);
        }
        ThreadState thread = site == null || !Agent.summarising ? null : ThreadState.current();
        Shadow shadow = thread == null || array == null ? null : thread.cachedShadow(array, site.id);
        if (shadow == null || !isQuick(thread, site, shadow) || !thread.isBusyAt(site)) {
            return false;
        }
        remember(thread, site, thread.visitBusily(site, 1), shadow, index, writes);
        return true;
    }

    /** Likewise, for a logical thread that has taken few steps. */
    public static boolean takesElement(ThreadState thread, Site site, Shadow shadow, int index) {
        if (!Agent.summarising || !isQuick(thread, site, shadow)) {
            return false;
        }
        remember(thread, site, thread.visit(site), shadow, index, site.is(Traits.WRITES));
        return true;
    }

    /** Whether a loop's accesses to an array are not to be left out: it is shared, or others at this site have been. */
    @ForceInline
    public static boolean mayBeShared(ThreadState thread, Site site, Shadow shadow, int count) {
        if (shadow.owner != thread.number || site.credit <= 0) {
            return shadow.owner == Shadow.SHARED;
        }
        site.credit -= count;
        shadow.lastSite = site.id;
        return true;
    }

    /** The fast path where nothing is recorded: an access that no plan waits for is only counted. */
    private static boolean onlyCounts(Site site) {
        ThreadState thread = ThreadState.visible();
        if (thread == null || !thread.isFreeAt(site, 1)) {
            return false;
        }
        thread.visit(site);
        return true;
    }

    private static boolean isQuick(ThreadState thread, Site site, Owned owned) {
        return thread != null && owned.owner == thread.quickNumber && site.credit <= 0;
    }

    /** Whether this access need not be logged. If so, it has been noted in the shadow. */
    public static boolean skip(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        if (shadow.owner != thread.number || !Agent.summarising) {
            return false;
        }
        if (site.credit > 0) {
            site.credit--;
            return false;
        }
        if (site.field == null) {
            remember(thread, site, visit, shadow, index, writes);
        } else {
            makeRoom(thread, site, shadow);
            rememberField(thread, site, visit, shadow, writes);
        }
        return true;
    }

    private static boolean hasRoom(ThreadState thread, Site site, Owned owned) {
        return owned.birth == thread.position() || site.field.cell + Owned.FIELD_WORDS <= owned.cells.length;
    }

    private static void makeRoom(ThreadState thread, Site site, Owned owned) {
        if (!hasRoom(thread, site, owned)) {
            owned.cells = Arrays.copyOf(owned.cells, site.field.declaring.cellWords(site.field.isStatic));
        }
    }

    private static void rememberField(ThreadState thread, Site site, int visit, Owned owned, boolean writes) {
        if (owned.birth == thread.position()) {
            remember(thread, site, visit, owned, writes);
        } else {
            int cell = site.field.cell + (writes ? Owned.CELL_WORDS : 0);
            owned.cells[cell] = (long) site.id << 32 | visit & 0xffff_ffffL;
            owned.cells[cell + 1] = leaveOut(thread, 1);
        }
    }

    public static void remember(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        remember(thread, site, visit, shadow, writes);
        if (writes) {
            shadow.writeIndex = index;
        } else {
            shadow.readIndex = index;
        }
    }

    private static void remember(ThreadState thread, Site site, int visit, Owned owned, boolean writes) {
        long step = (long) site.id << 32 | visit & 0xffff_ffffL;
        long progress = leaveOut(thread, 1);
        if (writes) {
            owned.writeStep = step;
            owned.writeProgress = progress;
        } else {
            owned.readStep = step;
            owned.readProgress = progress;
        }
    }

    /** Counts so many accesses, and gives the thread's progress. The count must not carry into the high half. */
    static long leaveOut(ThreadState thread, long accesses) {
        thread.progress = thread.progress + (accesses & Integer.MAX_VALUE) & ~(1L << 31);
        return thread.progress;
    }
}
