package racewit.runtime;

import static racewit.runtime.Supervisor.MILLIS;
import static racewit.runtime.Supervisor.STALL;
import static racewit.runtime.Supervisor.TICK_MICROS;

/** A thread of the agent's own that brings about a replay's finding, once the prefix has run. */
final class Director implements Runnable {
    /** The kinds of finding. The agent's {@code plan.rs} has the same numbers. */
    private static final int RACE = 0;
    private static final int DEADLOCK = 1;
    private static final int LOST_WAKEUP = 2;
    private static final int FAILURE = 4;
    private static final int HANG = 5;
    private static final int FOUND = 66;

    /** How long the finding's threads must stay blocked for it to count as reached. */
    private static final long STANDSTILL = 200 * MILLIS;
    /** How long threads may sleep or compute without passing a checkpoint, beyond what the recorded run took. */
    private static final long GRACE = 10_000 * MILLIS;
    private static final int SLOWDOWN = 4;

    private final Replay replay;
    private final int kind;
    private final boolean swapped;
    private final boolean holds;
    private final boolean isStored = TestReplay.isStored();
    private final long patience;
    private final String finding;
    private final String recordedJava;
    /** Keeps the first of two class initialisers at its start, until the second has begun. */
    private volatile boolean holdsInitialiser;
    private volatile boolean initialiserHeld;

    Director(Replay replay, Replay.Reader plan, String finding, String recordedJava) {
        this.replay = replay;
        this.finding = finding;
        this.recordedJava = recordedJava;
        kind = plan.nextInt();
        swapped = plan.next() != 0;
        holds = plan.next() != 0;
        long usual = GRACE + SLOWDOWN * Math.min(plan.next(), Integer.MAX_VALUE) * MILLIS;
        patience = TestReplay.debugger() != null ? Long.MAX_VALUE : TestReplay.isStored() ? TestReplay.PATIENCE : usual;
    }

    void begin() {
        startDaemon(this);
    }

    /** Starts the agent's own thread, of which nothing is recorded. The caller has hidden its thread. */
    static void startDaemon(Runnable task) {
        Thread thread = newThread(task);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        Actor actor = new Actor(thread, new Strand(), true);
        actor.hide();
        actor.hasEnded = true;
        thread.start();
    }

    static Thread newThread(Runnable task) {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        return new Thread(system, task, "racewit-replay", 0, false);
    }

    @Override
    public void run() {
        direct();
        if (!isStored) {
            StuckRunDetector.watch();
        }
    }

    private void direct() {
        boolean endsBlocked = kind == DEADLOCK || kind == LOST_WAKEUP;
        if (!new Supervisor(replay, patience, endsBlocked).awaitPrefix()) {
            return;
        }
        if (endsBlocked) {
            stageDeadlock();
        } else if (kind == HANG) {
            replay.releaseToHang("the run followed the schedule, but did not hang");
        } else if (kind == FAILURE && !holds && !isStored) {
            stageFailure();
        } else if (kind == RACE && !meetOnOneVariable(replay.goal[0], replay.goal[1])) {
            replay.leave(null, "both accesses are next, but to different objects");
        } else if (kind == RACE && !TestReplay.isStored() && (replay.goal[0].isVolatile || replay.goal[1].isVolatile)) {
            // A stored witness goes on, so that its test can fail if volatile was only half a fix.
            replay.leave(null, "both accesses are next, but the field is volatile");
        } else {
            stageAccesses();
        }
    }

    /** What may explain a run that leaves its schedule. */
    String hint() {
        String java = System.getProperty("java.version");
        return java.equals(recordedJava)
                ? "" : " (the witness was recorded on Java " + recordedJava + ", this is " + java + ")";
    }

    private static boolean meetOnOneVariable(Role a, Role b) {
        if (a.subject == b.subject) {
            return a.slot == b.slot || a.slot == Role.ANY_SLOT || b.slot == Role.ANY_SLOT;
        }
        return a.otherSubject != null && (a.otherSubject == b.subject || a.otherSubject == b.otherSubject)
                || b.otherSubject != null && b.otherSubject == a.subject;
    }

    private void stageAccesses() {
        Role[] order = replay.goal.clone();
        if (kind == RACE && swapped) {
            order = new Role[] {order[1], order[0]};
        }
        String first = kind == RACE ? "; \"" + order[0].name + "\" goes first" : "";
        replay.settle(true, "reached the " + finding + first + (holds ? holding() : ""));
        if (holds) {
            return;
        }
        for (Role role : order) {
            role.released = true;
            role.wake();
            for (long began = System.nanoTime(); !role.completed && System.nanoTime() - began < STALL; ) {
                Native.pause(TICK_MICROS / 10);
            }
        }
        replay.release();
    }

    /** The others stay where they are until it has failed, which may take a time-out, unless it waits for them. */
    private void stageFailure() {
        replay.settle(true, "reached the " + finding);
        for (Role role : replay.goal) {
            int troubles = role.actor.troubles;
            role.released = true;
            role.actor.unleashed = true;
            role.wake();
            long began = System.nanoTime();
            long moved = began;
            for (long now = began; now - moved < STANDSTILL && now - began < patience; now = System.nanoTime()) {
                Thread.State state = role.actor.thread.getState();
                if (role.actor.troubles != troubles || state == Thread.State.TERMINATED) {
                    break;
                }
                moved = state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING ? now : moved;
                Native.pause(TICK_MICROS);
            }
        }
        replay.release();
    }

    private void stageDeadlock() {
        holdsInitialiser = kind == DEADLOCK;
        for (Role role : replay.goal) {
            role.released = true;
            role.actor.unleashed = true;
            role.wake();
            awaitStandstill(new Role[] {role}, STANDSTILL / 10);
        }
        holdsInitialiser = false;
        if (kind == LOST_WAKEUP) {
            replay.release();
        }
        Role moving = awaitStandstill(replay.goal, STANDSTILL);
        if (moving != null) {
            replay.leave(null, "\"" + moving.name + "\" was to block, but went on");
            return;
        }
        StringBuilder message = new StringBuilder("reached the " + finding + (holds ? holding() : ""));
        for (Role role : replay.goal) {
            message.append("\n  \"").append(role.name).append("\" is stuck").append(role.actor.describeStack(8));
        }
        if (replay.settle(true, message.toString()) && !holds && !TestReplay.isStored()) {
            Runtime.getRuntime().halt(FOUND);
        }
    }

    /** Waits until these roles have all been blocked for so long. Gives one that is not, if that never happens. */
    private Role awaitStandstill(Role[] roles, long duration) {
        long began = System.nanoTime();
        long moved = began;
        long[] cpu = new long[roles.length];
        for (long now = began; now - moved < duration; now = System.nanoTime()) {
            for (int i = 0; i < roles.length; i++) {
                Thread thread = roles[i].actor.thread;
                Thread.State state = thread.getState();
                long used = Native.cpuTime(thread);
                boolean isHeld = holdsInitialiser && initialiserHeld && roles[i] == replay.goal[0];
                // A thread that waits for a class initialiser counts as runnable, but uses no processor time.
                boolean blocked = state == Thread.State.BLOCKED || state == Thread.State.WAITING
                        || state == Thread.State.RUNNABLE && used == cpu[i] || isHeld;
                cpu[i] = used;
                if (roles[i].completed || !blocked && now - began > patience) {
                    return roles[i];
                }
                moved = blocked ? moved : now;
            }
            Native.pause(TICK_MICROS);
        }
        return null;
    }

    void initialiserBegins(Actor actor) {
        if (holdsInitialiser && !initialiserHeld && actor == replay.goal[0].actor) {
            initialiserHeld = true;
            while (holdsInitialiser) {
                Native.pause(TICK_MICROS);
            }
        }
    }

    private static String holding() {
        return "; holding it in process " + ProcessHandle.current().pid();
    }
}
