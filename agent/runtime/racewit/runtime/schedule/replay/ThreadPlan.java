package racewit.runtime.schedule.replay;

import static racewit.runtime.vm.PlanCodes.ACTION;
import static racewit.runtime.vm.PlanCodes.GO;
import static racewit.runtime.vm.PlanCodes.GOAL;
import static racewit.runtime.vm.PlanCodes.IS_AFTER;
import static racewit.runtime.vm.PlanCodes.PLACE;
import static racewit.runtime.vm.PlanCodes.STOP;
import static racewit.runtime.vm.PlanCodes.VISIT;
import static racewit.runtime.vm.PlanCodes.WAITS;
import static racewit.runtime.vm.PlanCodes.WORDS;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Steering;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.PlanPart;
import racewit.runtime.vm.Traits;

/** One logical thread's part in a replay: its checkpoints, which it passes in order, and its inputs. */
final class ThreadPlan implements Steering {
    static final long UNRANKED = 1L << 32;

    private static final long AWAKE_NANOS = 100_000;
    /** It outlasts the shortest wait on a monitor, or two threads would each be asleep whenever their turn came. */
    private static final long LINGER_NANOS = 2_000_000;
    /** For each logical thread of the plan. Sleepers are woken, and many that kept looking would starve the rest. */
    private static final long NAP_NANOS = 5_000_000;
    /** A call that has not returned this long after it was announced is taken to block. */
    private static final long BLOCKED_NANOS = 5_000_000;

    /** Whether a step may happen. */
    enum Turn {
        /** The plan says nothing of it. */
        FREE,
        NOW,
        /** It waits for other steps of the prefix. */
        SOON,
        /** It is past the prefix. */
        LATER;

        boolean isLater() {
            return this == SOON || this == LATER;
        }
    }

    final String name;
    /** The thread that has it, once one does. */
    volatile ThreadState thread;
    /** For the finding's logical threads: whether it is at its step, may take it, and has taken it. */
    volatile boolean arrived;
    volatile boolean released;
    volatile boolean completed;
    /** The monitor that it has given back until its turn, or null. */
    volatile Object givenBack;
    /** What the step that it is at is about. */
    Shadow subject;
    Shadow otherSubject;
    long slot;
    /** Whether it is to a volatile field, as it may have become since the recording. */
    boolean isVolatile;
    boolean takesReadLock;

    /** Whether it would wait for another thread at that step anyway. */
    volatile boolean awaitsOthers;
    final Replay replay;

    private final long[] words;
    private final int count;
    /** How many of its checkpoints belong to the prefix. */
    private final int required;
    private final Map<Long, Long> inputs = new HashMap<>();
    private final Watchers watchers = new Watchers();
    private final Spinner spinner = new Spinner();
    private int cursor;
    private boolean isGoalInJdk = true;
    /** The key of its next checkpoint's place, and the visit. */
    private long nextKey;
    private int nextVisit;
    private volatile int passed;
    private volatile long announcedAt;
    /** The wait that it has asked to be woken for, until it is woken, or -1. */
    private volatile int watched = -1;

    /** Reads the thread plan that starts at this word of the plan. */
    ThreadPlan(Replay replay, FlatPlan flat, int part) {
        this.replay = replay;
        name = flat.text(part + PlanPart.NAME);
        words = flat.words;
        count = flat.length(part + PlanPart.CHECKPOINTS);
        cursor = flat.items(part + PlanPart.CHECKPOINTS);
        int prefix = 0;
        for (int at = cursor; prefix < count && words[at + ACTION] != STOP && words[at + ACTION] != GOAL; prefix++) {
            at = following(at);
        }
        required = prefix;
        aim(count > 0);
        int at = flat.items(part + PlanPart.INPUTS);
        for (int i = flat.length(part + PlanPart.INPUTS); i > 0; i--, at += PlanCodes.INPUT_WORDS) {
            inputs.put(inputKey(replay.keys[flat.number(at + PLACE)], flat.number(at + VISIT)),
                    words[at + PlanCodes.VALUE]);
        }
    }

    private int following(int checkpoint) {
        return checkpoint + WORDS + PlanCodes.WAIT_WORDS * (int) words[checkpoint + WAITS];
    }

    /** Null if the thread's logical thread has none. */
    static ThreadPlan of(ThreadState thread) {
        return (ThreadPlan) thread.logical.steering;
    }

    private static Long inputKey(long place, int visit) {
        return place + visit * 0x9e37_79b9_7f4a_7c15L;
    }

    long input(Site site, int visit, long otherwise) {
        thread.hide();
        Long recorded = inputs.get(inputKey(site.key, visit));
        thread.show();
        return recorded == null ? otherwise : recorded;
    }

    /** Whether the plan still steers this logical thread. */
    boolean isScheduled() {
        return passed < count && !replay.isOver() && !thread.isLetGo;
    }

    @Override
    public boolean isFree(Site site, int steps) {
        boolean isNear = nextKey == site.key && nextVisit - thread.logical.visits.at(site.place) <= steps
                || nextVisit == PlanCodes.ANY_STEP && passed < count;
        return !isNear && (!released || completed) || replay.isOver();
    }

    void before(Site site, int visit, Shadow shadow, long part) {
        isVolatile = site.field != null && site.field.isVolatile;
        takesReadLock = site.takesReadLock();
        subject = shadow;
        slot = part;
        reach(site, visit, 0);
        subject = arrived && !replay.isOver() ? subject : null;
        otherSubject = arrived ? otherSubject : null;
    }

    void after(Site site, int visit) {
        if (arrived && isPastGoal(site)) {
            complete();
        }
        reach(site, visit, 1);
    }

    /** The thread may yet block on what the step wants. */
    void mayYetBlock(Site site, int visit) {
        reach(site, visit, 1);
    }

    /** The step has been logged, but its call may block before it says that it is done. */
    void announce(Site site, int visit) {
        if (isAt(site, visit, 1)) {
            announcedAt = System.nanoTime();
        }
    }

    /** Like {@link #before}, for a thread that has another way to wait. */
    Turn poll(Site site, int visit) {
        if (!isScheduled() || !isAt(site, visit, 0)) {
            return Turn.FREE;
        }
        if (!mayPass()) {
            return passed < required ? Turn.SOON : Turn.LATER;
        }
        boolean inPrefix = passed < required;
        pass();
        return inPrefix ? Turn.NOW : Turn.FREE;
    }

    /**
     * For a thread that has a monitor before its turn: keeps it for a moment, unless the awaited thread may need it.
     * Gives whether the turn has come.
     */
    boolean linger(Object monitor) {
        spinner.begin(LINGER_NANOS);
        for (ThreadPlan awaited = awaited(); awaited != null; awaited = awaited()) {
            Object given = awaited.givenBack;
            boolean mayNeedIt = given != null ? given == monitor
                    : awaited.thread == null || thread.stateOf(awaited.thread) == Thread.State.BLOCKED;
            if (mayNeedIt || !spinner.spin()) {
                return false;
            }
        }
        return mayPass();
    }

    /** Which waiter a signal is for: the lower the number, the sooner. The finding's waiter is the last choice. */
    long wakeRank(Site site, int visit) {
        long action = isScheduled() && isAt(site, visit, 0) ? words[cursor + ACTION] : GO;
        return action >= 0 ? action : action == GOAL ? UNRANKED + 1 : UNRANKED;
    }

    /** The logical thread has ended. */
    void finish() {
        completed = true;
        if (passed < required || passed < count && words[cursor + ACTION] == GOAL) {
            replay.leave(this, "it ended");
        }
    }

    boolean hasRunPrefix() {
        return hasPassed(required);
    }

    int progress() {
        return passed;
    }

    /** Whether it has run its part of the prefix, and is only kept from going further. */
    boolean isBystander() {
        return thread != null && thread.isHeld && passed == required && passed < count
                && words[cursor + ACTION] == STOP;
    }

    /** Whether it could run, but for the plan. */
    boolean isHeldUp() {
        return thread != null && thread.isHeld && !awaitsOthers;
    }

    /** The step that it is to take next, for people. */
    String expectation() {
        return passed == count
                ? "its end" : "step " + words[cursor + VISIT] + " at " + replay.label((int) words[cursor + PLACE]);
    }

    /** The thread plan that it waits for, if any. */
    ThreadPlan awaited() {
        int wait = unmetWait();
        return wait < 0 ? null : awaitedAt(wait);
    }

    private ThreadPlan awaitedAt(int wait) {
        return replay.plans[(int) words[wait + PlanCodes.AWAITED]];
    }

    /** Where the first wait of its next checkpoint that is not over lies, or -1. */
    private int unmetWait() {
        for (int i = 0, at = cursor + WORDS; passed < count
                && i < words[cursor + WAITS]; i++, at += PlanCodes.WAIT_WORDS) {
            if (!awaitedAt(at).hasPassed((int) words[at + PlanCodes.PASSED])) {
                return at;
            }
        }
        return -1;
    }

    void wake() {
        watched = -1;
        ThreadState sleeper = thread;
        if (sleeper != null && sleeper.isHeld) {
            LockSupport.unpark(sleeper.javaThread);
        }
    }

    /** If it is blocked in the call at its next checkpoint, it cannot wake those who wait for that itself. */
    void wakeWatchersIfBlocked() {
        int next = passed + 1;
        if (watchers.areDue(next) && hasPassed(next)) {
            watchers.wake(next);
        }
    }

    private boolean isAt(Site site, int visit, int isAfter) {
        return passed < count && (nextKey == site.key && nextVisit == visit || nextVisit == PlanCodes.ANY_STEP)
                && words[cursor + IS_AFTER] == isAfter;
    }

    private void reach(Site site, int visit, int isAfter) {
        if (!isScheduled()) {
            completed |= isAfter == 0 && isPastGoal(site);
            return;
        }
        while (isAt(site, visit, isAfter)) {
            isGoalInJdk = site.is(Traits.LIBRARY);
            awaitTurn(site, isAfter);
            pass();
        }
        boolean needed = passed < required || passed < count && words[cursor + ACTION] == GOAL;
        if (needed && nextKey == site.key && visit - (int) words[cursor + VISIT] > 1) {
            replay.leave(this, "it went past that step");
        }
    }

    /** The JDK's steps within a call of the program's may be its way to block. */
    private boolean isPastGoal(Site site) {
        return released && passed > required && (isGoalInJdk || !site.is(Traits.LIBRARY));
    }

    private boolean mayPass() {
        long action = words[cursor + ACTION];
        if (action == GOAL) {
            arrived = true;
        }
        return replay.isOver() || (action == GOAL ? released : action == STOP ? released || thread.isLetGo
                : awaited() == null);
    }

    private void awaitTurn(Site site, int isAfter) {
        spinner.begin(AWAKE_NANOS);
        do {
            if (mayPass()) {
                return;
            }
        } while (spinner.spin());
        thread.hide();
        awaitsOthers = isAfter == 0 && site.awaitsOthers();
        thread.isHeld = true;
        while (!mayPass()) {
            int wait = unmetWait();
            if (wait >= 0 && wait != watched) {
                watched = wait;
                awaitedAt(wait).watchers.add(this, (int) words[wait + PlanCodes.PASSED]);
            }
            // The other may have passed before it knew of this watcher.
            if (wait == unmetWait() && !mayPass()) {
                nap(NAP_NANOS * replay.plans.length);
            }
        }
        thread.isHeld = false;
        thread.show();
    }

    /** Parking returns at once for a thread that is interrupted, and its flag must stay as it is. */
    static void nap(long nanos) {
        if (Memory.isInterrupted(Thread.currentThread())) {
            Native.pause(200);
            Thread.yield();
        } else {
            LockSupport.parkNanos(nanos);
        }
    }

    private void aim(boolean hasNext) {
        nextKey = hasNext ? replay.keys[(int) words[cursor + PLACE]] : 0;
        nextVisit = hasNext ? (int) words[cursor + VISIT] : 0;
    }

    private void pass() {
        cursor = following(cursor);
        announcedAt = 0;
        aim(passed + 1 < count);
        passed++;
        if (watchers.areDue(passed)) {
            thread.hide();
            watchers.wake(passed);
            thread.show();
        }
    }

    private boolean hasPassed(int checkpoints) {
        long announced = announcedAt;
        int done = passed;
        return done >= checkpoints
                || done + 1 == checkpoints && announced != 0 && System.nanoTime() - announced > BLOCKED_NANOS;
    }

    /** It has taken the finding's step, and stays until the other racing access has been made too. */
    private void complete() {
        boolean goesOn = completed || thread.isLetGo;
        completed = true;
        if (goesOn) {
            return;
        }
        thread.hide();
        thread.isHeld = true;
        while (!replay.isOver() && !thread.isLetGo) {
            nap(NAP_NANOS * replay.plans.length);
        }
        thread.isHeld = false;
        thread.show();
    }
}
