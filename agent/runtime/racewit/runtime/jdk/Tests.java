package racewit.runtime.jdk;

import java.util.Optional;
import racewit.runtime.record.Troubles;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.Records;

/** The JUnit Platform's tests. Each test, and each class of tests, becomes a logical thread. */
public final class Tests {
    private static final String DESCRIPTOR = "org.junit.platform.engine.TestDescriptor";

    private static volatile boolean hasBegun;

    private Tests() {
    }

    /**
     * A test begins on this thread. Most engines say so twice: before they make its instance, and again once they have.
     */
    public static void begin(Object descriptor) {
        ProgramThread thread = ProgramThread.visible();
        if (thread == null) {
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
            id = ask(descriptor, "getUniqueId").toString();
            isLeaf = (Boolean) ask(descriptor, "isTest");
            note(id, isLeaf);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            Native.omit("a test could not be told from the others: " + failure);
        } finally {
            thread.show();
        }
        new NestedThreads.Suspended(thread).test = descriptor;
        thread.suspended.isLeaf = isLeaf;
        thread.log.now().add(Records.TEST, null, 0, 0, Native.text(id), 0, isLeaf ? 1 : 0, 0);
        Scheduling.get().began(thread, PlanCodes.TEST, id);
    }

    /** An engine says how a test went. */
    public static void finish(Object descriptor, Object result) {
        ProgramThread thread = ProgramThread.visible();
        Throwable failure = thread == null || thread.suspended == null || thread.suspended.isSubject ? null
                : failureOf(thread, result);
        if (failure != null) {
            Troubles.failedTest(thread, failure);
        }
        end(descriptor);
    }

    private static Throwable failureOf(ProgramThread thread, Object result) {
        thread.hide();
        try {
            Optional<?> thrown = (Optional<?>) result.getClass().getMethod("getThrowable").invoke(result);
            return (Throwable) thrown.orElse(null);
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
    public static void end(Object descriptor) {
        ProgramThread thread = ProgramThread.visible();
        Object running = thread == null || thread.suspended == null ? null : thread.suspended.test;
        if (running != null && (descriptor == null || descriptor == running) && thread.suspended.repeats-- == 0) {
            thread.log.now().add(Records.FINISH, null, 0, 0);
            thread.suspended.end();
        }
    }

    /** Tells apart the tasks of one class, which tests that run in parallel may each submit to one pool. */
    public static long identityOf(Object task) {
        return hasBegun ? System.identityHashCode(task) : 0;
    }

    private static Object ask(Object descriptor, String method) throws ReflectiveOperationException {
        return Class.forName(DESCRIPTOR, false, descriptor.getClass().getClassLoader()).getMethod(method)
                .invoke(descriptor);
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
