package racewit.runtime.schedule;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Native;

/** What a thread is doing at one moment, as far as that tells whether it can go on. */
final class ThreadSnapshot {
    private static final long OWNER =
            Memory.UNSAFE.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    /** The outermost frames of the JVM's own threads, which only ever act for another thread. */
    private static final String[] SERVICES = {
        "java.lang.ref.Reference$ReferenceHandler", "sun.nio.ch.Poller",
        "java.lang.VirtualThread.unblockVirtualThreads",
    };

    /** Whether it can go on. */
    enum Status {
        /** It runs, or waits for a time-out or for the outside world. */
        LIVE,
        /** It does nothing until it is given work. It may end by itself meanwhile. */
        IDLE,
        /** Only another thread can let it go on. */
        BLOCKED,
    }

    final Thread javaThread;
    /** Null for a thread of the JVM's own. */
    final ThreadState thread;
    final StackTraceElement[] stack;
    final Status status;
    private final Thread.State state;
    /** Null unless it waits for one certain thread. */
    private final Blocked link;

    ThreadSnapshot(Thread javaThread) {
        this.javaThread = javaThread;
        thread = ThreadState.of(javaThread);
        state = javaThread.getState();
        stack = javaThread.getStackTrace();
        link = thread == null ? null : Blocked.of(thread);
        status = findStatus();
    }

    /** A quick test that most live threads pass. One that waits for a class initialiser counts as runnable. */
    static boolean isRunning(ThreadState thread) {
        return thread.javaThread.getState() == Thread.State.RUNNABLE && Blocked.of(thread) == null
                && thread.javaThread.getStackTrace().length > 0;
    }

    private Status findStatus() {
        if (stack.length == 0 || isService() || state != Thread.State.RUNNABLE && awaitsWork()) {
            return Status.IDLE;
        }
        // A virtual thread that waits for a socket is parked.
        boolean waits = state == Thread.State.WAITING && !passesInJdk("sun.nio.ch.") && !joinsIdleThread();
        return waits || state == Thread.State.BLOCKED || link != null ? Status.BLOCKED : Status.LIVE;
    }

    private boolean isService() {
        for (String service : SERVICES) {
            if (thread == null && passesInJdk(service)) {
                return true;
            }
        }
        return false;
    }

    /** An idle worker's time-out only ends it, unless it is that of a task which is due later. */
    private boolean awaitsWork() {
        boolean isIdle = passesInJdk("java.util.concurrent.ThreadPoolExecutor.getTask")
                || passesInJdk("java.util.concurrent.ForkJoinPool.awaitWork")
                || passesInJdk("jdk.internal.ref.CleanerImpl.run")
                        && passesInJdk("java.lang.ref.ReferenceQueue.remove");
        boolean awaitsTask = passesInJdk("java.util.concurrent.ScheduledThreadPoolExecutor$")
                || passesInJdk("java.util.concurrent.DelayQueue");
        return isIdle && !(awaitsTask && state == Thread.State.TIMED_WAITING);
    }

    private boolean joinsIdleThread() {
        Thread joined = joined();
        return joined != null && joined.getState() == Thread.State.TIMED_WAITING;
    }

    /** Whether it keeps the JVM from ending for as long as nothing wakes it. */
    boolean holdsJvm() {
        return !javaThread.isDaemon()
                && (status == Status.BLOCKED || status == Status.IDLE && state == Thread.State.WAITING);
    }

    /** Whether it waits in a test, and not for the test's runner. */
    boolean isBlockedInTest() {
        int caller = callerIndex();
        return status == Status.BLOCKED && thread != null && thread.isNested() && caller < stack.length
                && !Native.isFramework(stack[caller].getClassName());
    }

    /** Whether it is a test runner's own, and has none of the program's code on its stack. */
    boolean servesRunner() {
        for (StackTraceElement frame : stack) {
            if (!isJdk(frame) && !Native.isFramework(frame.getClassName())) {
                return false;
            }
        }
        return thread != null && thread.servesTestRunner && !thread.isNested();
    }

    boolean awaitsSignal() {
        return state == Thread.State.WAITING && joined() == null && lock() == null;
    }

    /** What it waits for, to follow its name in a sentence. */
    String describeWait() {
        if (status == Status.IDLE) {
            return "waits for a task, in a pool that nobody shuts down";
        } else if (joined() != null) {
            return "waits for thread " + quoted(joined()) + " to end";
        } else if (state == Thread.State.BLOCKED) {
            Object monitor = Native.contendedMonitor(javaThread);
            String holder = link == null ? "" : ", which " + quoted(link.blocker.javaThread) + " holds";
            return "wants the monitor of " + (monitor == null ? "an object" : monitor.getClass().getName()) + holder;
        } else if (lock() != null) {
            return "wants a " + lock().getClass().getNestHost().getSimpleName() + ", which " + describeHolder();
        } else if (link != null && state == Thread.State.RUNNABLE) {
            return "needs a class that " + quoted(link.blocker.javaThread) + " is initialising";
        }
        int index = Math.max(callerIndex() - 1, 0);
        while (index > 0 && stack[index].getClassName().startsWith(Names.RUNTIME)) {
            index--;
        }
        StackTraceElement called = stack[index];
        String type = called.getClassName().substring(called.getClassName().lastIndexOf('.') + 1);
        return "waits in " + type + "." + called.getMethodName() + " for a signal that never comes";
    }

    private String describeHolder() {
        Thread owner = lock() instanceof AbstractOwnableSynchronizer
                ? (Thread) Memory.UNSAFE.getReference(lock(), OWNER) : null;
        if (owner != null) {
            return quoted(owner) + (owner.isAlive() ? " holds" : " still held when it ended");
        }
        int last = Shadows.of(lock()).locker;
        return thread != null && last == thread.number
                ? "it holds itself, and cannot upgrade or enter again" : "is taken";
    }

    /** The lock that it is parked for, or null. */
    private Object lock() {
        Object blocker = LockSupport.getBlocker(javaThread);
        return blocker != null && blocker.getClass().getNestHost().getName().endsWith("Lock") ? blocker : null;
    }

    private Thread joined() {
        return thread instanceof Blockable blockable ? blockable.joined() : null;
    }

    /** Whether the JDK's frames above the program's have a method whose full name starts so. */
    private boolean passesInJdk(String start) {
        for (int i = 0; i < stack.length && isJdk(stack[i]); i++) {
            if ((stack[i].getClassName() + "." + stack[i].getMethodName()).startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private int callerIndex() {
        int index = 0;
        while (index < stack.length && isJdk(stack[index])) {
            index++;
        }
        return index;
    }

    private static boolean isJdk(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }

    private static String quoted(Thread javaThread) {
        ThreadState thread = ThreadState.of(javaThread);
        return "\"" + (thread == null ? javaThread.getName() : thread.name()) + "\"";
    }
}
