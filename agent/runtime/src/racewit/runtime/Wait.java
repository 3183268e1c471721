package racewit.runtime;

/**
 * One wait on a monitor or a condition.
 *
 * <p>The JVM picks whom a signal wakes, and when. So a replay keeps the wait sets itself: a signal marks the waiter
 * whose turn comes first and wakes them all, and each goes back to waiting until it is marked and its turn has come.
 */
final class Wait {
    static final long FOREVER = Long.MAX_VALUE;
    /** What the program learns of why a wait ended. The trace crate has the same numbers. */
    static final int UNKNOWN = 0;
    static final int SIGNALLED = 1;
    static final int NOT_SIGNALLED = 2;
    /** Nothing wakes a thread whose turn comes after a step on another monitor, so at first it tries not to sleep. */
    private static final int ROUNDS_AWAKE = 4;

    private final Actor actor;
    private final Site site;
    private final int visit;
    private final WaitSet set;
    private final long nanos;
    private final long began = System.nanoTime();
    private final boolean interruptible;
    private boolean signalled;
    /** False if the thread was interrupted before it began, and so never let go of the lock. */
    private boolean waits;

    private Wait(Actor actor, Site site, WaitSet set, long nanos, boolean interruptible) {
        this.actor = actor;
        this.site = site;
        this.set = set;
        this.nanos = nanos;
        this.interruptible = interruptible;
        actor.interruptCall();
        visit = actor.visitTwice(site);
    }

    /** Begins a wait. Gives null if it is not recorded, or if the call is about to throw for misuse. */
    static Wait begin(Object object, boolean isCondition, long nanos, boolean interruptible, int id) {
        Actor actor = Actor.at(id);
        WaitSet set = actor == null ? null : WaitSet.of(object, isCondition);
        if (set == null) {
            return null;
        }
        Wait wait = new Wait(actor, Sites.get(id), set, nanos, interruptible);
        actor.strand.before(wait.site, wait.visit, null, 0);
        wait.waits = !interruptible || !Threads.isInterrupted(actor.thread);
        if (wait.waits) {
            int flags = (nanos == FOREVER ? 0 : Records.TRY) | actor.flagsAt(wait.site);
            actor.log.now().sampleStack(wait.site, wait.visit);
            set.log(actor, Records.WAIT | flags, wait.site, wait.visit, 0);
            actor.strand.after(wait.site, wait.visit);
        }
        return wait;
    }

    /** In a replay, does the waiting. Gives false if the real call is to be made: to wait, or to throw. */
    boolean emulate() {
        if (!Agent.replaying || !waits) {
            return false;
        }
        Extras extras = set.condition.extras();
        boolean interrupted = false;
        extras.waiters.add(this);
        set.wakeAll();
        actor.hide();
        try {
            while (true) {
                Role role = actor.strand.role;
                Role.Turn turn = role == null ? Role.Turn.FREE : role.poll(site, visit + 1);
                boolean over = signalled || interrupted && interruptible || remaining() <= 0;
                if (turn == Role.Turn.NOW || turn == Role.Turn.FREE && over) {
                    break;
                }
                int wakings = extras.wakings;
                boolean polls = turn == Role.Turn.SOON || over;
                boolean isEndless = !polls && nanos == FOREVER;
                actor.gated = turn != Role.Turn.FREE && !isEndless;
                interrupted |= polls ? set.poll() : set.block(remaining());
                signalled |= isEndless && !interrupted && wakings == extras.wakings;
            }
        } finally {
            actor.gated = false;
            extras.waiters.remove(this);
            if (interrupted) {
                actor.thread.interrupt();
            }
            actor.show();
        }
        return signalled || !interrupted || !interruptible;
    }

    long remaining() {
        return nanos == FOREVER ? FOREVER : nanos - (System.nanoTime() - began);
    }

    /** What an emulated timed wait returns: the time that it has left, which is positive only after a signal. */
    long emulatedResult() {
        return Inputs.feed(actor, site, visit + 1, signalled ? Math.max(remaining(), 1) : Math.min(remaining(), 0));
    }

    /** The wait has ended, with the lock held again. */
    void end(int knowledge, boolean threw) {
        int step = waits ? visit + 1 : visit;
        if (waits) {
            actor.log.now();
            set.log(actor, Records.WAKE, site, step, threw ? NOT_SIGNALLED : knowledge);
        }
        if (interruptible) {
            Threads.unblocked(actor, 0, site, step, threw);
        }
        actor.strand.after(site, step);
    }

    /** A timed wait has returned this. */
    long returned(long result) {
        end(result > 0 ? SIGNALLED : NOT_SIGNALLED, false);
        Inputs.log(actor, site, visit + 1, result);
        return result;
    }

    /** Logs a signal. Gives false if the real call is to be made. */
    static boolean signal(Object object, boolean isCondition, boolean all, int id) {
        Actor actor = Actor.at(id);
        WaitSet set = actor == null && !Agent.replaying ? null : WaitSet.of(object, isCondition);
        if (set == null) {
            return false;
        }
        Site site = Sites.get(id);
        int visit = actor == null ? 0 : actor.step(site);
        if (actor != null) {
            actor.strand.before(site, visit, null, 0);
            set.log(actor, all ? Records.NOTIFY_ALL : Records.NOTIFY, site, visit, 0);
        }
        boolean emulated = Agent.replaying && mark(set, all);
        if (actor != null) {
            actor.strand.after(site, visit);
        }
        return emulated;
    }

    private static boolean mark(WaitSet set, boolean all) {
        Extras extras = set.condition.extras();
        Wait first = null;
        for (int i = 0; i < extras.waiters.size(); i++) {
            Wait waiter = extras.waiters.get(i);
            if (!waiter.signalled && (first == null || waiter.rank() < first.rank())) {
                first = waiter;
            }
            waiter.signalled |= all;
        }
        if (first != null) {
            first.signalled = true;
        }
        return set.wakeAll();
    }

    private long rank() {
        Role role = actor.strand.role;
        return role == null ? Role.UNRANKED : role.wakeRank(site, visit + 1);
    }

    /** Lets others have the monitor of a synchronized method, until it is this thread's turn to enter. */
    static void giveBackUntilTurn(Actor actor, Object monitor, Site site, int visit) {
        Role role = actor.strand.role;
        if (actor.monitors.holds(monitor)) {
            role.before(site, visit, null, 0);
            return;
        }
        boolean interrupted = false;
        for (int round = 0; role.poll(site, visit).isLater(); round++) {
            if (round < ROUNDS_AWAKE && role.linger(monitor)) {
                continue;
            }
            WaitSet set = WaitSet.of(monitor, false);
            set.condition.extras().pollers++;
            actor.gated = true;
            role.givenBack = monitor;
            actor.hide();
            interrupted |= set.poll();
            actor.show();
            role.givenBack = null;
            actor.gated = false;
            set.condition.extras().pollers--;
        }
        if (interrupted) {
            actor.hide();
            actor.thread.interrupt();
            actor.show();
        }
    }

    /** A monitor is about to be free, so it may be the turn of a thread that waits for that. */
    static void wakePollers(Object monitor) {
        if (Shadows.of(monitor).extrasIfAny() != null) {
            WaitSet.of(monitor, false).wakeAll();
        }
    }
}
