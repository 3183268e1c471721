package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.WaitSet;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Extras;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Memory;

/** Forces a witness's plan: each strand that has a {@link Role} in it takes its steps in the plan's order. */
public final class PlanScheduler implements Scheduler {
    /** Once there is one it stays, since threads may wait in its wait sets. */
    private static PlanScheduler instance;

    private final FedClock nanos = new FedClock();
    private final FedClock millis = new FedClock();
    /** The replay that is running, or the last one. */
    private volatile Replay replay;

    private PlanScheduler() {
    }

    /** Begins to force a plan. The current thread's strand plays the role with this origin and name. */
    public static Replay start(long[] words, String[] texts, int origin, String name) {
        Actor actor = Actor.current();
        actor.hide();
        try {
            Replay next = new Replay(words, texts);
            instance = instance == null ? new PlanScheduler() : instance;
            instance.replay = next;
            Memory.UNSAFE.storeFence();
            Scheduling.use(instance);
            instance.began(actor, origin, name);
            next.director.begin();
            return next;
        } finally {
            actor.show();
        }
    }

    @Override
    public void before(Actor actor, Site site, int visit, Shadow subject, long slot) {
        if (actor.strand.steering instanceof Role role) {
            role.before(site, visit, subject, slot);
        }
    }

    @Override
    public void after(Actor actor, Site site, int visit) {
        if (actor.strand.steering instanceof Role role) {
            role.after(site, visit);
        }
    }

    @Override
    public void alsoAbout(Actor actor, Object other) {
        if (actor.strand.steering instanceof Role role) {
            role.otherSubject = Shadows.of(other);
        }
    }

    @Override
    public void mayBlock(Actor actor, Site site, int visit) {
        if (actor.strand.steering instanceof Role role) {
            role.announce(site, visit);
        }
    }

    @Override
    public void afterUse(Actor actor, Site site, int visit) {
        if (actor.strand.steering instanceof Role role) {
            role.afterUse(site, visit);
        }
    }

    @Override
    public void ended(Actor actor) {
        if (actor.strand.steering instanceof Role role) {
            role.finish();
        }
    }

    @Override
    public void began(Actor actor, int origin, String name) {
        replay.cast(actor, origin, name);
    }

    @Override
    public void forked(Actor parent, Actor child, int ordinal) {
        replay.castChild(parent, child, ordinal);
    }

    @Override
    public void entered(Actor actor, Object monitor, boolean isAgain, Site site, int visit) {
        if (isAgain) {
            before(actor, site, visit, null, 0);
        } else {
            Waiters.giveBackUntilTurn(actor, monitor, site, visit);
        }
    }

    /** It may now be the turn of a thread that has given the monitor back. */
    @Override
    public void leaving(Object monitor) {
        Extras extras = Shadows.of(monitor).extrasIfAny();
        if (extras != null && extras.waiters instanceof Waiters waiters) {
            waiters.wakeAll(WaitSet.of(monitor, false));
        }
    }

    @Override
    public boolean keepsWaitSets() {
        return true;
    }

    @Override
    public Waited await(Actor actor, WaitSet set, Site site, int visit, long limit, boolean interruptible) {
        return Waiters.of(set).await(actor, set, site, visit, limit, interruptible);
    }

    @Override
    public boolean signal(WaitSet set, boolean all) {
        return Waiters.of(set).signal(set, all);
    }

    @Override
    public boolean park(Actor actor, Site site, int visit) {
        boolean scheduled = actor.strand.steering instanceof Role role && role.isScheduled();
        before(actor, site, visit, null, 0);
        // A thread that waits for its turn may have used up the real permit.
        return scheduled || Shadows.of(actor.thread).extras().permit;
    }

    @Override
    public boolean awaitEnd(Actor caller, Thread thread) {
        Role role = Role.of(caller);
        if (role == null || !role.isScheduled() || Actor.of(thread) == null) {
            return false;
        }
        caller.hide();
        caller.gated = true;
        while (thread.isAlive() && role.isScheduled()) {
            Role.nap(200_000);
        }
        caller.gated = false;
        caller.show();
        return !thread.isAlive();
    }

    @Override
    public long input(Actor actor, Site site, int visit, long real) {
        FedClock clock = site.name.equals("nanoTime") ? nanos : site.name.equals("currentTimeMillis") ? millis : null;
        long unfed = clock == null ? real : real + clock.offset;
        long value = actor.strand.steering instanceof Role role ? role.input(site, visit, unfed) : unfed;
        if (clock != null && value != unfed && (!clock.isFed || value - unfed > 0)) {
            clock.offset = value - real;
            clock.isFed = true;
        }
        return value;
    }

    @Override
    public long realDeadline(long seen) {
        return seen - millis.offset;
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
