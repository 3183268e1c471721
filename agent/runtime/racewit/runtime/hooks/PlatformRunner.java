package racewit.runtime.hooks;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Runs tests of the JUnit Platform for {@link Rerun}. */
final class PlatformRunner {
    private static Object launcher;

    private PlatformRunner() {
    }

    /** Adds what they throw to the list, and gives how many began. */
    static long run(List<String> ids, List<Throwable> failures) throws ReflectiveOperationException {
        Class<?> summaries = type("launcher.listeners.TestExecutionSummary");
        Class<?> failureType = type("launcher.listeners.TestExecutionSummary$Failure");
        Object summary = execute(request(ids));
        for (Object failure : (List<?>) summaries.getMethod("getFailures").invoke(summary)) {
            failures.add((Throwable) failureType.getMethod("getException").invoke(failure));
        }
        return (Long) summaries.getMethod("getTestsStartedCount").invoke(summary);
    }

    private static Object request(List<String> ids) throws ReflectiveOperationException {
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

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Rerun.load("org.junit.platform." + name);
    }
}
