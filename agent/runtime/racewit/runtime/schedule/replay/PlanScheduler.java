package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.WaitSet;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;

/**
 * Forces a witness's plan: each logical thread that has a {@link ThreadPlan} in it takes its steps in the plan's order.
 * Where there is no such order, or the run has left it, the {@link Steerer} takes over.
 */
public final class PlanScheduler implements Scheduler {
    /** Once there is one it stays, since threads may wait in its wait sets. */
    private static PlanScheduler instance;

    private final FedClock nanos = new FedClock();
    private final FedClock millis = new FedClock();
    /** The replay that is running, or the last one. */
    private volatile Replay replay;

    private PlanScheduler() {
    }

    /** Begins to force a plan. The current thread takes the part with this origin and name. */
    public static Replay start(long[] words, String[] texts, int origin, String name) {
        ThreadState thread = ThreadState.current();
        thread.hide();
        try {
            Replay next = new Replay(new FlatPlan(words, texts));
            instance = instance == null ? new PlanScheduler() : instance;
            instance.replay = next;
            Memory.UNSAFE.storeFence();
            Scheduling.use(instance);
            instance.began(thread, origin, name);
            next.stager.begin();
            return next;
        } finally {
            thread.show();
        }
    }

    @Override
    public void before(ThreadState thread, Site site, int visit, Shadow subject, long slot) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.before(site, visit, subject, slot);
        }
        if (site.isWatched) {
            replay.steerer.before(thread, site, visit, subject, slot, null);
        }
    }

    @Override
    public void after(ThreadState thread, Site site, int visit) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.after(site, visit);
        }
        if (site.isWatched) {
            replay.steerer.after(thread, site);
        }
    }

    @Override
    public void alsoAbout(ThreadState thread, Object other) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.otherSubject = Shadows.of(other);
        }
    }

    @Override
    public void mayBlock(ThreadState thread, Site site, int visit) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.announce(site, visit);
        }
    }

    @Override
    public void mayYetBlock(ThreadState thread, Site site, int visit) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.mayYetBlock(site, visit);
        }
    }

    @Override
    public void ended(ThreadState thread) {
        if (thread.logical.steering instanceof ThreadPlan plan) {
            plan.finish();
        }
        replay.steerer.ended(thread);
    }

    @Override
    public void began(ThreadState thread, int origin, String name) {
        replay.assign(thread, origin, name);
    }

    @Override
    public void forked(ThreadState parent, ThreadState child, int ordinal) {
        replay.assignChild(parent, child, ordinal);
    }

    @Override
    public void entered(ThreadState thread, Object monitor, boolean isAgain, Site site, int visit) {
        if (isAgain) {
            before(thread, site, visit, null, 0);
            return;
        }
        if (thread.isSteered()) {
            Waiters.giveBackUntilTurn(thread, monitor, site, visit);
        }
        if (site.isWatched) {
            replay.steerer.before(thread, site, visit, null, 0, monitor);
        }
    }

    /** It may now be the turn of a thread that has given the monitor back. */
    @Override
    public void leaving(Object monitor) {
        ShadowExtras extras = Shadows.of(monitor).extrasIfAny();
        if (extras != null && extras.waiters instanceof Waiters waiters) {
            waiters.wakeAll(WaitSet.of(monitor, false));
        }
    }

    @Override
    public boolean keepsWaitSets() {
        return true;
    }

    @Override
    public Waited await(ThreadState thread, WaitSet set, Site site, int visit, long limit, boolean interruptible) {
        return Waiters.of(set).await(thread, set, site, visit, limit, interruptible);
    }

    @Override
    public boolean signal(WaitSet set, boolean all) {
        return Waiters.of(set).signal(set, all);
    }

    @Override
    public boolean park(ThreadState thread, Site site, int visit) {
        boolean scheduled = thread.logical.steering instanceof ThreadPlan plan && plan.isScheduled();
        before(thread, site, visit, null, 0);
        // A thread that waits for its turn may have used up the real permit.
        return scheduled || Shadows.of(thread.javaThread).extras().permit;
    }

    @Override
    public boolean awaitEnd(ThreadState caller, Thread javaThread) {
        ThreadPlan plan = ThreadPlan.of(caller);
        if (plan == null || !plan.isScheduled() || ThreadState.of(javaThread) == null) {
            return false;
        }
        caller.hide();
        plan.awaitsOthers = true;
        caller.isHeld = true;
        while (javaThread.isAlive() && plan.isScheduled()) {
            ThreadPlan.nap(200_000);
        }
        caller.isHeld = false;
        caller.show();
        return !javaThread.isAlive();
    }

    @Override
    public long sleepOff(ThreadState thread, long length) {
        return replay.steerer.hurries() ? Clock.sleep(thread, length, replay.steerer) : length;
    }

    @Override
    public long input(ThreadState thread, Site site, int visit, long given) {
        FedClock clock = site.name.equals("nanoTime") ? nanos : site.name.equals("currentTimeMillis") ? millis : null;
        long real = given + (clock == nanos ? Clock.skipped() : clock == millis ? skippedMillis() : 0);
        long unfed = clock == null ? real : real + clock.offset;
        long value = thread.logical.steering instanceof ThreadPlan plan ? plan.input(site, visit, unfed) : unfed;
        if (clock != null && value != unfed && (!clock.isFed || value - unfed > 0)) {
            clock.offset = value - real;
            clock.isFed = true;
        }
        return value;
    }

    @Override
    public long realDeadline(long seen) {
        return seen - millis.offset - skippedMillis();
    }

    private static long skippedMillis() {
        return Clock.skipped() / PrefixWatch.MILLIS;
    }

    @Override
    public void trialBegins(String test) {
        replay.steerer.trialBegins(test);
    }

    @Override
    public void jvmEnds() {
        replay.abandon("the JVM ended");
    }

    /** When the recorded readings run out, the clock that the program sees goes on from the latest of them. */
    private static final class FedClock {
        volatile long offset;
        volatile boolean isFed;
    }
}
