package racewit.runtime.schedule.replay;

import static racewit.runtime.schedule.replay.PrefixWatch.MILLIS;
import static racewit.runtime.schedule.replay.PrefixWatch.STALL;
import static racewit.runtime.schedule.replay.PrefixWatch.TICK_MICROS;

import racewit.runtime.schedule.AgentThreads;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Debugger;
import racewit.runtime.vm.Endings;
import racewit.runtime.vm.ExitStatus;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanHeader;

/** A thread of the agent's own that brings about a replay's finding, once the prefix has run. */
final class FindingStager implements Runnable {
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
    private final boolean awaitsHang;
    private final boolean isStored = TestReplay.isStored();
    private final long patience;
    private final String finding;
    private final String recordedJava;
    /** Keeps the first of two class initialisers at its start, until the second has begun. */
    private volatile boolean holdsInitialiser;
    private volatile boolean initialiserHeld;

    FindingStager(Replay replay, FlatPlan flat) {
        this.replay = replay;
        finding = flat.text(PlanHeader.FINDING);
        recordedJava = flat.text(PlanHeader.JAVA_VERSION);
        kind = flat.number(PlanHeader.ENDING);
        swapped = flat.number(PlanHeader.IS_SWAPPED) != 0;
        awaitsHang = flat.number(PlanHeader.AWAITS_HANG) != 0;
        holds = flat.number(PlanHeader.HOLDS) != 0;
        long usual = GRACE + SLOWDOWN * Math.min(flat.words[PlanHeader.MILLIS], Integer.MAX_VALUE) * MILLIS;
        patience = Debugger.option() != null ? Long.MAX_VALUE : isStored ? TestReplay.PATIENCE : usual;
    }

    void begin() {
        if (kind == Endings.STEERED) {
            replay.steerer.begin();
            replay.releaseUntil("the run was steered, but did not get to the " + finding + hint());
        }
        AgentThreads.start(this);
    }

    @Override
    public void run() {
        if (kind != Endings.STEERED) {
            direct();
        }
        if (!isStored) {
            StuckRunDetector.watch(kind == Endings.STEERED);
        }
    }

    private void direct() {
        boolean endsBlocked = kind == Endings.CYCLE || kind == Endings.LOST_WAKEUP;
        if (!new PrefixWatch(replay, patience, endsBlocked).awaitPrefix()) {
            return;
        }
        if (endsBlocked) {
            stageDeadlock();
        } else if (kind == Endings.HANG) {
            replay.releaseUntil("the run followed the schedule, but did not hang");
        } else if (kind == Endings.FAILURE && !holds && !isStored) {
            stageFailure();
        } else if (kind == Endings.RACE && !meetOnOneVariable(replay.goal[0], replay.goal[1])) {
            replay.leave(null, "both accesses are next, but to different objects");
        } else if (kind == Endings.RACE && !isStored && (replay.goal[0].isVolatile || replay.goal[1].isVolatile)) {
            // A stored witness goes on, so that its test can fail if volatile was only half a fix.
            replay.refuse("both accesses are next, but the field is volatile");
        } else {
            stageAccesses();
        }
    }

    /** What to say of an aim that is reached; null if the finding takes threads that are stuck. */
    String reached(String detail) {
        return awaitsHang ? null : "reached the " + finding + " by steering" + detail + (holds ? holding() : "");
    }

    /** What may explain a run that leaves its schedule. */
    String hint() {
        String java = System.getProperty("java.version");
        return java.equals(recordedJava)
                ? "" : " (the witness was recorded on Java " + recordedJava + ", this is " + java + ")";
    }

    private static boolean meetOnOneVariable(ThreadPlan a, ThreadPlan b) {
        if (a.subject == b.subject) {
            return a.slot == b.slot || a.slot == Scheduler.ANY_SLOT || b.slot == Scheduler.ANY_SLOT;
        }
        return a.otherSubject != null && (a.otherSubject == b.subject || a.otherSubject == b.otherSubject)
                || b.otherSubject != null && b.otherSubject == a.subject;
    }

    private void stageAccesses() {
        ThreadPlan[] order = replay.goal.clone();
        if (kind == Endings.RACE && swapped) {
            order = new ThreadPlan[] {order[1], order[0]};
        }
        String first = kind == Endings.RACE ? "; \"" + order[0].name + "\" goes first" : "";
        replay.settle(true, "reached the " + finding + first + (holds ? holding() : ""));
        if (holds) {
            return;
        }
        for (ThreadPlan plan : order) {
            plan.released = true;
            plan.thread.isLetGo = kind == Endings.STEP;
            plan.wake();
            for (long began = System.nanoTime(); !plan.completed && System.nanoTime() - began < STALL; ) {
                Native.pause(TICK_MICROS / 10);
            }
            if (kind == Endings.STEP) {
                letRunAlone(plan.thread);
            }
        }
        replay.release();
    }

    /** A thread acts on what it has read before the others go on, as if it had not been preempted. */
    private static void letRunAlone(ThreadState thread) {
        long began = System.nanoTime();
        while (thread.javaThread.getState() == Thread.State.RUNNABLE && System.nanoTime() - began < STANDSTILL) {
            Native.pause(TICK_MICROS / 10);
        }
    }

    /** The others stay where they are until it has failed, which may take a time-out, unless it waits for them. */
    private void stageFailure() {
        replay.settle(true, "reached the " + finding);
        for (ThreadPlan plan : replay.goal) {
            int troubles = plan.thread.troubles;
            plan.released = true;
            plan.thread.isLetGo = true;
            plan.wake();
            long began = System.nanoTime();
            long moved = began;
            for (long now = began; now - moved < STANDSTILL && now - began < patience; now = System.nanoTime()) {
                if (plan.thread.troubles != troubles || plan.thread.javaThread.getState() == Thread.State.TERMINATED) {
                    break;
                }
                moved = StuckRunDetector.isBusy(plan.thread) ? now : moved;
                Native.pause(TICK_MICROS);
            }
        }
        replay.release();
    }

    private void stageDeadlock() {
        holdsInitialiser = kind == Endings.CYCLE;
        // A reader may block only behind a writer that waits already.
        for (boolean readers : new boolean[] {false, true}) {
            for (ThreadPlan plan : replay.goal) {
                if (!plan.released && (readers || !plan.takesReadLock)) {
                    plan.released = true;
                    plan.thread.isLetGo = true;
                    plan.wake();
                    awaitStandstill(new ThreadPlan[] {plan}, STANDSTILL / 10);
                }
            }
        }
        holdsInitialiser = false;
        if (kind == Endings.LOST_WAKEUP) {
            replay.release();
        }
        ThreadPlan moving = awaitStandstill(replay.goal, STANDSTILL);
        if (moving != null) {
            replay.leave(null, "\"" + moving.name + "\" was to block, but went on");
            return;
        }
        StringBuilder message = new StringBuilder("reached the " + finding + (holds ? holding() : ""));
        for (ThreadPlan plan : replay.goal) {
            message.append("\n  \"").append(plan.name).append("\" is stuck").append(plan.thread.describeStack(8));
        }
        if (replay.settle(true, message.toString()) && !holds && !isStored) {
            Runtime.getRuntime().halt(ExitStatus.FOUND);
        }
    }

    /**
     * Waits until these thread plans have all been blocked for so long. Gives one that is not, if that never happens.
     */
    private ThreadPlan awaitStandstill(ThreadPlan[] plans, long duration) {
        long began = System.nanoTime();
        long moved = began;
        StuckRunDetector.Probe[] probes = new StuckRunDetector.Probe[plans.length];
        for (int i = 0; i < plans.length; i++) {
            probes[i] = new StuckRunDetector.Probe(plans[i].thread);
        }
        for (long now = began; now - moved < duration; now = System.nanoTime()) {
            for (int i = 0; i < plans.length; i++) {
                boolean isHeld = holdsInitialiser && initialiserHeld && plans[i] == replay.goal[0];
                boolean blocked = probes[i].isBlocked() || isHeld;
                if (plans[i].completed || !blocked && now - began > patience) {
                    return plans[i];
                }
                moved = blocked ? moved : now;
            }
            Native.pause(TICK_MICROS);
        }
        return null;
    }

    void initialiserBegins(ThreadState thread) {
        if (holdsInitialiser && !initialiserHeld && thread == replay.goal[0].thread) {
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
