package racewit.runtime.jdk;

import racewit.runtime.record.Troubles;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.Records;

/** Each test, and each of the JUnit Platform's classes of tests, becomes a logical thread. */
public final class Tests {
    private static volatile boolean hasBegun;
    /** How many of the Platform's tests and engines are running. It tells of the tests of other frameworks too. */
    private static int onPlatform;

    private Tests() {
    }

    /**
     * A test begins on this thread. Most engines say so twice: before they make its instance, and again once they have.
     */
    public static void begin(Framework framework, Object descriptor, int invocation) {
        ProgramThread thread = ProgramThread.visible();
        if (thread == null || framework != Framework.PLATFORM && countOnPlatform(0) > 0) {
            return;
        }
        if (thread.suspended != null && thread.suspended.test == descriptor) {
            thread.suspended.repeats++;
            return;
        }
        thread.interruptCall();
        String id = "?";
        boolean isLeaf = false;
        thread.hide();
        try {
            id = framework.idOf(descriptor, invocation);
            isLeaf = framework.isLeaf(descriptor);
            note(id, isLeaf);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            Native.omit("a test could not be told from the others: " + failure);
        } finally {
            thread.show();
        }
        new NestedThreads.Suspended(thread).test = descriptor;
        thread.suspended.isLeaf = isLeaf;
        thread.suspended.framework = framework;
        thread.suspended.id = id;
        countOnPlatform(framework == Framework.PLATFORM ? 1 : 0);
        thread.log.now().add(Records.TEST, null, 0, 0, Native.text(id), 0, isLeaf ? 1 : 0, 0);
        Scheduling.get().began(thread, PlanCodes.TEST, id);
    }

    /** A framework says how the innermost test went. */
    public static void judge(Framework framework, Object result) {
        ProgramThread thread = ProgramThread.visible();
        Throwable failure = isIn(thread, framework) && !thread.suspended.isSubject
                ? failureOf(thread, framework, result) : null;
        if (failure != null) {
            Troubles.failedTest(thread, failure);
        }
    }

    /** The id of the test that this thread runs, or null. */
    public static String running() {
        ProgramThread thread = ProgramThread.visible();
        return thread == null || thread.suspended == null ? null : thread.suspended.id;
    }

    private static Throwable failureOf(ProgramThread thread, Framework framework, Object result) {
        thread.hide();
        try {
            return framework.failureIn(result);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            Native.omit("whether a test failed could not be told: " + failure);
            return null;
        } finally {
            thread.show();
        }
    }

    static boolean haveBegun() {
        return hasBegun;
    }

    /** Undoes one {@link #begin} of this test or, for null, of the innermost. */
    public static void end(Framework framework, Object descriptor) {
        ProgramThread thread = ProgramThread.visible();
        boolean isMeant = isIn(thread, framework) && (descriptor == null || descriptor == thread.suspended.test);
        if (isMeant && thread.suspended.repeats-- == 0) {
            countOnPlatform(framework == Framework.PLATFORM ? -1 : 0);
            thread.log.now().add(Records.FINISH, null, 0, 0);
            thread.suspended.end();
        }
    }

    /** Tells apart the tasks of one class, which tests that run in parallel may each submit to one pool. */
    public static long identityOf(Object task) {
        return hasBegun ? System.identityHashCode(task) : 0;
    }

    private static boolean isIn(ProgramThread thread, Framework framework) {
        return thread != null && thread.suspended != null && thread.suspended.framework == framework;
    }

    private static synchronized int countOnPlatform(int more) {
        onPlatform += more;
        return onPlatform;
    }

    /** The launch is noted only now, since a runner sets its properties and class loader after the JVM has started. */
    private static synchronized void note(String id, boolean isLeaf) {
        if (Agent.recording && !hasBegun) {
            Native.noteLaunch(System.getProperty("java.home"), LaunchOptions.ofThisJvm().toArray(new String[0]));
        }
        hasBegun = true;
        if (Agent.recording && isLeaf) {
            Native.noteTest(id, ProgramThread.current().number);
        }
    }
}
