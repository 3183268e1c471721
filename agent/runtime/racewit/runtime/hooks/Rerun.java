package racewit.runtime.hooks;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import racewit.runtime.record.Troubles;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Native;

/**
 * A main class that runs some tests with no build tool. It uses the program's own JUnit Platform, of whichever version,
 * which only reflection can reach from here.
 */
public final class Rerun {
    private static final int FAILED = 1;
    private static final int NOT_RUN = 2;
    private static final int FRAMES = 6;

    private static Object launcher;

    private Rerun() {
    }

    /** Takes the tests' unique ids. After {@link Names#APART}, each runs by itself and has an outcome of its own. */
    public static void main(String[] ids) throws ReflectiveOperationException {
        if (ids.length == 0 || !ids[0].equals(Names.APART)) {
            System.exit(run(ids));
        }
        for (int i = 1; i < ids.length; i++) {
            run(ids[i]);
            Native.endTrial();
        }
        System.exit(0);
    }

    private static int run(String... ids) throws ReflectiveOperationException {
        Class<?> summaries = type("launcher.listeners.TestExecutionSummary");
        Object summary = execute(request(ids));
        List<?> failures = (List<?>) summaries.getMethod("getFailures").invoke(summary);
        Class<?> failureType = type("launcher.listeners.TestExecutionSummary$Failure");
        for (Object failure : failures) {
            report((Throwable) failureType.getMethod("getException").invoke(failure));
        }
        if (failures.isEmpty() && (Long) summaries.getMethod("getTestsStartedCount").invoke(summary) == 0) {
            System.err.println("No test was run: " + String.join(", ", ids));
            return NOT_RUN;
        }
        return failures.isEmpty() ? 0 : FAILED;
    }

    private static Object request(String[] ids) throws ReflectiveOperationException {
        List<Object> selectors = new ArrayList<>();
        for (String id : ids) {
            selectors.add(type("engine.discovery.DiscoverySelectors").getMethod("selectUniqueId", String.class)
                    .invoke(null, id));
        }
        Class<?> builders = type("launcher.core.LauncherDiscoveryRequestBuilder");
        Object builder = builders.getMethod("request").invoke(null);
        builders.getMethod("selectors", List.class).invoke(builder, selectors);
        return builders.getMethod("build").invoke(builder);
    }

    private static Object execute(Object request) throws ReflectiveOperationException {
        Object listener = type("launcher.listeners.SummaryGeneratingListener").getConstructor().newInstance();
        Object listeners = Array.newInstance(type("launcher.TestExecutionListener"), 1);
        Array.set(listeners, 0, listener);
        launcher = launcher != null ? launcher : type("launcher.core.LauncherFactory").getMethod("create").invoke(null);
        type("launcher.Launcher").getMethod("execute", type("launcher.LauncherDiscoveryRequest"), listeners.getClass())
                .invoke(launcher, request, listeners);
        return listener.getClass().getMethod("getSummary").invoke(listener);
    }

    /** In a replay's outcome, a test's failure counts as an exception that ended a thread. */
    private static void report(Throwable failure) {
        Native.uncaught(Troubles.describe(failure));
        StringBuilder text = new StringBuilder("Exception in test: ");
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < FRAMES; depth++) {
            text.append(depth == 0 ? "" : "\nCaused by: ").append(cause);
            appendOwnFrames(cause, text);
            cause = cause.getCause();
        }
        System.err.println(text);
    }

    private static void appendOwnFrames(Throwable failure, StringBuilder text) {
        int shown = 0;
        for (StackTraceElement frame : failure.getStackTrace()) {
            boolean servesTestRunner = frame.getClassName().startsWith("org.junit.")
                    || shown > 0 && "java.base".equals(frame.getModuleName());
            if (!servesTestRunner && shown++ < FRAMES) {
                text.append("\n    at ").append(frame);
            }
        }
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("org.junit.platform." + name, true, ClassLoader.getSystemClassLoader());
    }
}
