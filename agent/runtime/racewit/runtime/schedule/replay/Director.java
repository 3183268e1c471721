package racewit.runtime.schedule.replay;

import static racewit.runtime.schedule.replay.Supervisor.MILLIS;
import static racewit.runtime.schedule.replay.Supervisor.STALL;
import static racewit.runtime.schedule.replay.Supervisor.TICK_MICROS;

import racewit.runtime.schedule.AgentThreads;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.Actor;
import racewit.runtime.vm.Debugger;
import racewit.runtime.vm.Endings;
import racewit.runtime.vm.ExitStatus;
import racewit.runtime.vm.Native;

/** A thread of the agent's own that brings about a replay's finding, once the prefix has run. */
final class Director implements Runnable {
    /** How long the finding's threads must stay blocked for it to count as reached. */
    private static final long STANDSTILL = 200 * MILLIS;
    /** How long threads may sleep or compute without passing a checkpoint, beyond what the recorded run took. */
    private static final long GRACE = 10_000 * MILLIS;
    private static final int SLOWDOWN = 4;

    private final Replay replay;
    /** One of the {@link Endings}. */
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
        patience = Debugger.option() != null ? Long.MAX_VALUE : isStored ? TestReplay.PATIENCE : usual;
    }

    void begin() {
        AgentThreads.start(this);
    }

    @Override
    public void run() {
        direct();
        if (!isStored) {
            StuckRunDetector.watch();
        }
    }

    private void direct() {
        boolean endsBlocked = kind == Endings.CYCLE || kind == Endings.LOST_WAKEUP;
        if (!new Supervisor(replay, patience, endsBlocked).awaitPrefix()) {
            return;
        }
        if (endsBlocked) {
            stageDeadlock();
        } else if (kind == Endings.HANG) {
            replay.releaseToHang("the run followed the schedule, but did not hang");
        } else if (kind == Endings.FAILURE && !holds && !isStored) {
            stageFailure();
        } else if (kind == Endings.RACE && !meetOnOneVariable(replay.goal[0], replay.goal[1])) {
            replay.leave(null, "both accesses are next, but to different objects");
        } else if (kind == Endings.RACE && !isStored && (replay.goal[0].isVolatile || replay.goal[1].isVolatile)) {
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
            return a.slot == b.slot || a.slot == Scheduler.ANY_SLOT || b.slot == Scheduler.ANY_SLOT;
        }
        return a.otherSubject != null && (a.otherSubject == b.subject || a.otherSubject == b.otherSubject)
                || b.otherSubject != null && b.otherSubject == a.subject;
    }

    private void stageAccesses() {
        Role[] order = replay.goal.clone();
        if (kind == Endings.RACE && swapped) {
            order = new Role[] {order[1], order[0]};
        }
        String first = kind == Endings.RACE ? "; \"" + order[0].name + "\" goes first" : "";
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
                if (role.actor.troubles != troubles || role.actor.thread.getState() == Thread.State.TERMINATED) {
                    break;
                }
                moved = StuckRunDetector.isBusy(role.actor) ? now : moved;
                Native.pause(TICK_MICROS);
            }
        }
        replay.release();
    }

    private void stageDeadlock() {
        holdsInitialiser = kind == Endings.CYCLE;
        for (Role role : replay.goal) {
            role.released = true;
            role.actor.unleashed = true;
            role.wake();
            awaitStandstill(new Role[] {role}, STANDSTILL / 10);
        }
        holdsInitialiser = false;
        if (kind == Endings.LOST_WAKEUP) {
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
        if (replay.settle(true, message.toString()) && !holds && !isStored) {
            Runtime.getRuntime().halt(ExitStatus.FOUND);
        }
    }

    /** Waits until these roles have all been blocked for so long. Gives one that is not, if that never happens. */
    private Role awaitStandstill(Role[] roles, long duration) {
        long began = System.nanoTime();
        long moved = began;
        StuckRunDetector.Probe[] probes = new StuckRunDetector.Probe[roles.length];
        for (int i = 0; i < roles.length; i++) {
            probes[i] = new StuckRunDetector.Probe(roles[i].actor);
        }
        for (long now = began; now - moved < duration; now = System.nanoTime()) {
            for (int i = 0; i < roles.length; i++) {
                boolean isHeld = holdsInitialiser && initialiserHeld && roles[i] == replay.goal[0];
                boolean blocked = probes[i].isBlocked() || isHeld;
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
