package racewit.runtime.schedule.replay;

import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Native;

/** What a thread does, as far as steering cares. The JVM is asked, so virtual threads are like any other. */
enum Activity {
    /** Only another thread can make it go on. */
    BLOCKED(0),
    /** It sleeps by the {@link Clock}. */
    ASLEEP(1),
    /** It waits for the real time, or for input. */
    WAITING(2),
    RUNNING(3);

    private final int degree;

    Activity(int degree) {
        this.degree = degree;
    }

    /** The most that any thread does. */
    static Activity ofAll() {
        Activity most = BLOCKED;
        for (ThreadState thread : ThreadTable.all()) {
            Activity own = of(thread);
            if (own == RUNNING) {
                return own;
            }
            most = own.degree > most.degree ? own : most;
        }
        return most;
    }

    /** A thread in native code waits for input, unless it is loading a class. */
    private static Activity of(ThreadState thread) {
        if (thread.isHeld || thread.servesTestRunner && !thread.isNested()) {
            return BLOCKED;
        }
        Activity sleeping = Clock.activityOf(thread);
        Thread.State state = thread.javaThread.getState();
        if (sleeping != null) {
            return sleeping;
        } else if (state == Thread.State.RUNNABLE) {
            boolean isInNative = Native.isInNative(thread.javaThread);
            return isInNative && thread.isVisible() ? WAITING : servesJvm(thread.javaThread) ? BLOCKED : RUNNING;
        }
        return state == Thread.State.NEW ? RUNNING : state == Thread.State.TIMED_WAITING ? WAITING : BLOCKED;
    }

    /** The JVM calls its own threads runnable while they wait, as for the collector or for a tool to attach. */
    private static boolean servesJvm(Thread javaThread) {
        ThreadGroup group = javaThread.getThreadGroup();
        return javaThread.isDaemon() && group != null && group.getParent() == null;
    }
}
