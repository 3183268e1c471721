package racewit.runtime.schedule;

import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.record.OpenStretches;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;

/** The way to this JVM's {@link Scheduler}. A plain recording has none, and its steps cost a test for null. */
public final class Scheduling {
    private static final Scheduler NONE = new Scheduler() { };

    /** It is set before the threads that it steers start, or else they hear of it with their plans. */
    private static Scheduler scheduler;
    private static boolean hearsAll;

    private Scheduling() {
    }

    public static void use(Scheduler chosen) {
        scheduler = chosen;
    }

    /** Says whether the scheduler must hear of shared accesses also by threads with no {@code Steering}. */
    public static void hearAll(boolean wanted) {
        hearsAll = wanted;
        if (wanted) {
            OpenStretches.endAll();
        }
    }

    @ForceInline
    public static boolean hearsAll() {
        return hearsAll;
    }

    /** Never null. */
    @ForceInline
    public static Scheduler get() {
        return scheduler == null ? NONE : scheduler;
    }

    @ForceInline
    public static void before(ThreadState thread, Site site, int visit, Shadow subject, long slot) {
        if (scheduler != null) {
            scheduler.before(thread, site, visit, subject, slot);
        }
    }

    @ForceInline
    public static void after(ThreadState thread, Site site, int visit) {
        if (scheduler != null) {
            scheduler.after(thread, site, visit);
        }
    }
}
