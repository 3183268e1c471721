package racewit.runtime.schedule;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import racewit.runtime.record.Log;
import racewit.runtime.record.LoggedThread;
import racewit.runtime.record.OpenStretches;
import racewit.runtime.record.Troubles;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Debugger;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.TroubleKinds;

/**
 * Finds that a run is stuck: some threads in a cycle, or all of them. Schedulers ask it about single threads. Only the
 * agent's own threads call it.
 */
public final class StuckRunDetector {
    /** A thread that has been woken looks blocked until it gets a core, so a standstill must last this many looks. */
    private static final int LOOKS = 4;
    private static final int PAUSE_MICROS = 200_000;
    /** A thread that is blocked on a monitor wakes now and then to try it. */
    private static final long MAX_IDLE_NANOS = 2_000_000;
    private static final int MAX_REPORTED = 64;
    private static final int FRAMES = 8;

    private static boolean hasReportedStandstill;

    private StuckRunDetector() {
    }

    /** Looks once. The Rust side calls this on a thread of its own, when the logs have been quiet for a while. */
    public static void check() {
        LoggedThread self = AgentThreads.claim(Thread.currentThread());
        check(self.log, true);
        self.log.close();
    }

    /** Keeps looking for a standstill, for a replay, which may have no logs to watch. */
    public static void watch(boolean wantsCycles) {
        while (!hasReportedStandstill) {
            Native.pause(PAUSE_MICROS);
            check(LoggedThread.current().log, wantsCycles);
        }
    }

    /** Notes the cycles that stand as the JVM ends. */
    public static void checkAtExit() {
        LoggedThread self = ThreadState.current() != null ? LoggedThread.current()
                : AgentThreads.claim(Thread.currentThread());
        Deadlocks.noteNew(self.log);
    }

    /** Whether a thread runs, or will again by itself. One that a scheduler holds does not. */
    public static boolean isBusy(ThreadState thread) {
        Thread.State state = thread.javaThread.getState();
        return !thread.isHeld && (state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING);
    }

    private static void check(Log log, boolean wantsCycles) {
        boolean isCycle = wantsCycles && Deadlocks.noteNew(log);
        List<ThreadSnapshot> stuck = hasReportedStandstill ? null : awaitStandstill();
        isCycle |= stuck != null && Deadlocks.noteNew(log);
        if (stuck == null && !isCycle) {
            return;
        }
        hasReportedStandstill |= stuck != null;
        StringBuilder stacks = new StringBuilder();
        for (int i = 0; stuck != null && i < Math.min(stuck.size(), MAX_REPORTED); i++) {
            ThreadSnapshot one = stuck.get(i);
            String wait = one.describeWait();
            stacks.append("\n  \"").append(one.thread.name()).append("\" ").append(wait)
                    .append(one.thread.describeStack(FRAMES));
            Troubles.note(log, one.thread, Blocked.stepOf(one.thread),
                    one.awaitsSignal() ? TroubleKinds.WAITING : TroubleKinds.BLOCKED,
                    one.javaThread.isDaemon() ? 1 : 0, wait, one.stack);
        }
        OpenStretches.endAll();
        if (Native.reportStuck(isCycle, stuck != null, stacks.toString())) {
            Runtime.getRuntime().halt(Native.stuckStatus());
        }
    }

    /** The program's threads that are stuck, if no thread can go on. Otherwise null. */
    private static List<ThreadSnapshot> awaitStandstill() {
        List<ThreadSnapshot> threads = lookForStandstill();
        long used = cpuTime(threads);
        for (int look = 1; look < LOOKS && threads != null; look++) {
            Native.pause(PAUSE_MICROS);
            List<ThreadSnapshot> later = lookForStandstill();
            threads = later != null && Math.abs(cpuTime(later) - used) < MAX_IDLE_NANOS ? later : null;
        }
        return threads == null ? null : toBlame(threads);
    }

    /** The threads that matter, if none of them can go on and the JVM cannot end. Otherwise null. */
    private static List<ThreadSnapshot> lookForStandstill() {
        ThreadState[] states = ThreadTable.all();
        for (ThreadState thread : states) {
            if ((!thread.servesTestRunner || thread.isNested()) && thread.silence == 0
                    && ThreadSnapshot.isRunning(thread)) {
                return null;
            }
        }
        List<ThreadSnapshot> all = snapshots(states);
        boolean isInTest = false;
        for (ThreadSnapshot one : all) {
            isInTest |= one.isBlockedInTest();
        }
        List<ThreadSnapshot> threads = new ArrayList<>();
        boolean holdsJvm = isInTest;
        boolean isCycle = false;
        for (ThreadSnapshot one : all) {
            if (!isInTest || !one.servesRunner()) {
                if (one.status == ThreadSnapshot.Status.LIVE) {
                    return null;
                }
                threads.add(one);
                holdsJvm |= one.holdsJvm();
                isCycle |= one.thread != null && one.thread.stuckPosition == one.thread.position();
            }
        }
        boolean isForGood = holdsJvm && (isCycle || !Native.mayBeWokenFromOutside() && Debugger.option() == null);
        return isForGood ? threads : null;
    }

    /** The JVM lists no virtual threads, and the agent knows none of the JVM's own. */
    private static List<ThreadSnapshot> snapshots(ThreadState[] states) {
        List<ThreadSnapshot> all = new ArrayList<>();
        Map<Thread, Object> rest = new IdentityHashMap<>(Thread.getAllStackTraces());
        for (ThreadState thread : states) {
            rest.remove(thread.javaThread);
            all.add(new ThreadSnapshot(thread.javaThread));
        }
        for (Thread javaThread : rest.keySet()) {
            if (ThreadState.of(javaThread) == null) {
                all.add(new ThreadSnapshot(javaThread));
            }
        }
        return all;
    }

    /** Idle workers are at fault only where nothing else keeps the JVM from ending. */
    private static List<ThreadSnapshot> toBlame(List<ThreadSnapshot> threads) {
        List<ThreadSnapshot> blocked = new ArrayList<>();
        List<ThreadSnapshot> idle = new ArrayList<>();
        boolean isExplained = false;
        for (ThreadSnapshot one : threads) {
            if (one.thread != null && one.status == ThreadSnapshot.Status.BLOCKED) {
                blocked.add(one);
                isExplained |= one.holdsJvm() || one.isBlockedInTest();
            } else if (one.thread != null && one.holdsJvm()) {
                idle.add(one);
            }
        }
        List<ThreadSnapshot> blamed = isExplained ? blocked : idle;
        return blamed.isEmpty() ? null : blamed;
    }

    private static long cpuTime(List<ThreadSnapshot> threads) {
        long sum = 0;
        for (int i = 0; threads != null && i < threads.size(); i++) {
            sum += Math.max(Native.cpuTime(threads.get(i).javaThread), 0);
        }
        return sum;
    }

    /** Looks at one thread again and again. */
    public static final class Probe {
        private final Thread javaThread;
        private long cpuTime;

        public Probe(ThreadState thread) {
            javaThread = thread.javaThread;
        }

        /** A thread that waits for a class initialiser counts as runnable, but uses no processor time. */
        public boolean isBlocked() {
            Thread.State state = javaThread.getState();
            long before = cpuTime;
            cpuTime = Native.cpuTime(javaThread);
            return state == Thread.State.BLOCKED || state == Thread.State.WAITING
                    || state == Thread.State.RUNNABLE && cpuTime == before;
        }
    }
}
