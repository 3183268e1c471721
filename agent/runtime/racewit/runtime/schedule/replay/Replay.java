package racewit.runtime.schedule.replay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.PlanHeader;
import racewit.runtime.vm.PlanPart;

/**
 * A witness that is being forced: its thread plans, and who has them. The {@link FindingStager} brings about its
 * finding.
 */
final class Replay {
    /** By place: its key. */
    final long[] keys;
    final ThreadPlan[] plans;
    /** The thread plans that meet in the finding. */
    final ThreadPlan[] goal;
    /** Every thread that has begun since the replay did. */
    final List<ThreadState> threads = new ArrayList<>();

    final Delay delay;
    private final FlatPlan flat;
    private final Map<String, ThreadPlan> unassigned = new HashMap<>();
    private final Map<ThreadPlan, Integer> indices = new HashMap<>();
    final FindingStager stager;
    final Steerer steerer;
    private volatile boolean over;
    private volatile boolean settled;
    private volatile String outcomeAtExit;

    Replay(FlatPlan flat) {
        this.flat = flat;
        stager = new FindingStager(this, flat);
        int firstKey = flat.items(PlanHeader.KEYS);
        keys = Arrays.copyOfRange(flat.words, firstKey, firstKey + flat.length(PlanHeader.KEYS));
        plans = new ThreadPlan[flat.length(PlanHeader.THREADS)];
        for (int i = 0; i < plans.length; i++) {
            int part = flat.number(flat.items(PlanHeader.THREADS) + i);
            int origin = flat.number(part + PlanPart.ORIGIN);
            plans[i] = new ThreadPlan(this, flat, part);
            unassigned.put(origin != PlanCodes.CHILD ? origin + " " + flat.text(part + PlanPart.SOURCE)
                    : nameOfChild(flat.number(part + PlanPart.SOURCE), flat.number(part + PlanPart.ORDINAL)), plans[i]);
            indices.put(plans[i], i);
        }
        delay = new Delay(plans);
        steerer = new Steerer(this, flat);
        goal = new ThreadPlan[flat.length(PlanHeader.GOAL)];
        for (int i = 0; i < goal.length; i++) {
            goal[i] = plans[flat.number(flat.items(PlanHeader.GOAL) + i)];
        }
    }

    private static String nameOfChild(Integer parent, int ordinal) {
        return PlanCodes.CHILD + " " + parent + "/" + ordinal;
    }

    /** Gives a logical thread that has just begun its thread plan, if the plan has one for it. */
    void assign(ThreadState thread, int origin, String name) {
        if (origin == PlanCodes.TEST) {
            thread.hide();
            steerer.testBegins(thread, name);
            thread.show();
        }
        if (!over) {
            assignBy(thread, origin + " " + name);
            if (origin == PlanCodes.INITIALISER) {
                stager.initialiserBegins(thread);
            }
        }
    }

    void assignChild(ThreadState parent, ThreadState child, int ordinal) {
        if (!over) {
            assignBy(child, nameOfChild(indices.get(ThreadPlan.of(parent)), ordinal));
        }
    }

    private synchronized void assignBy(ThreadState thread, String origin) {
        if (!thread.isNested() || threads.isEmpty()) {
            threads.add(thread);
        }
        ThreadPlan plan = unassigned.remove(origin);
        if (plan != null) {
            plan.thread = thread;
            thread.logical.steering = plan;
            thread.refresh();
        }
    }

    /** Ends it, if its outcome is still open. */
    void abandon(String why) {
        steerer.stop();
        if (outcomeAtExit != null) {
            settle(false, outcomeAtExit);
        } else {
            giveUp(departure(laggard(), why));
        }
    }

    /** Whether one of the plan's tests has yet to begin. */
    synchronized boolean awaitsTest() {
        for (String origin : unassigned.keySet()) {
            if (origin.startsWith(PlanCodes.TEST + " ")) {
                return true;
            }
        }
        return false;
    }

    boolean isOver() {
        return over;
    }

    String label(int place) {
        return flat.text(flat.items(PlanHeader.LABELS) + place);
    }

    /** Whether the others wait for this thread plan to come further. */
    boolean lags(ThreadPlan plan) {
        return !plan.hasRunPrefix() || !plan.arrived && List.of(goal).contains(plan);
    }

    /** The thread plan that keeps the others waiting. */
    ThreadPlan laggard() {
        ThreadPlan behind = null;
        for (ThreadPlan plan : plans) {
            if (!plan.hasRunPrefix() && (behind == null || behind.thread == null || behind.awaited() != null)) {
                behind = plan;
            }
        }
        for (ThreadPlan plan : goal) {
            behind = behind == null && !plan.arrived ? plan : behind;
        }
        return behind != null ? behind : goal.length > 0 ? goal[0] : null;
    }

    /**
     * Lets the threads that have no more part in the schedule go on. The others may depend on them in a way that the
     * recording did not show, as through another process. Gives whether there were any.
     */
    boolean freeBystanders() {
        boolean any = false;
        for (ThreadPlan plan : plans) {
            if (plan.isBystander() && !plan.released) {
                plan.released = true;
                plan.wake();
                any = true;
            }
        }
        return any;
    }

    /** The run has left the schedule. It is steered to its finding if that has an aim, and else goes on freely. */
    synchronized void leave(ThreadPlan plan, String how) {
        ThreadState self = ThreadState.current();
        self.hide();
        if (!settled && !over && !TestReplay.isStored() && steerer.begin()) {
            // That is the outcome until the aim is reached, since the JVM may never end by itself.
            String departure = departure(plan, how);
            settle(false, departure);
            releaseUntil(departure);
        } else if (outcomeAtExit == null) {
            giveUp(departure(plan, how));
        }
        self.show();
    }

    /** Nor will steering help. */
    void refuse(String why) {
        giveUp(departure(null, why));
    }

    private void giveUp(String message) {
        if (settle(false, message)) {
            release();
        }
    }

    private String departure(ThreadPlan plan, String how) {
        String where = plan == null ? "" : plan.thread == null ? "\"" + plan.name + "\" never began; "
                : "\"" + plan.name + "\" was to take " + plan.expectation() + ", but ";
        return "the run left the schedule: " + where + how + stager.hint();
    }

    /** An aim has been reached. A test that is repeated has one outcome for each run. */
    void settleSteered(String detail) {
        String message = stager.reached(detail);
        if (message != null) {
            settled = true;
        }
        if (message != null && !TestReplay.takeOutcome(message)) {
            Native.settle(true, message);
        }
    }

    /** Lets every thread go, for a finding that is reached later or not at all. */
    void releaseUntil(String otherwise) {
        outcomeAtExit = otherwise;
        release();
    }

    /** Reports the outcome, unless there is one already. Gives whether this is the first. */
    synchronized boolean settle(boolean reached, String message) {
        if (settled) {
            return false;
        }
        settled = true;
        if (!TestReplay.takeOutcome(message)) {
            for (int i = 0; reached && i < goal.length; i++) {
                Native.standsAt(goal[i].thread.javaThread, goal[i].thread.name(), i, 0);
            }
            Native.delayed(delay.nanos());
            Native.settle(reached, message);
        }
        return true;
    }

    /** Lets every thread go. */
    void release() {
        over = true;
        ThreadState self = ThreadState.current();
        if (self != null) {
            self.hide();
        }
        for (ThreadPlan plan : plans) {
            plan.wake();
        }
        if (self != null) {
            self.show();
        }
    }
}
