package racewit.runtime.hooks;

import java.util.List;
import racewit.runtime.jdk.Framework;

/** Runs a test of JUnit 4 for {@link Rerun}. */
final class Junit4Runner {
    private Junit4Runner() {
    }

    /** Adds what it throws to the list, and gives how many began. */
    static long run(String id, List<Throwable> failures) throws ReflectiveOperationException {
        Class<?> requests = Rerun.load("org.junit.runner.Request");
        Object request = requests.getMethod("method", Class.class, String.class)
                .invoke(null, Rerun.load(Framework.part(id, "class")), Framework.part(id, "method"));
        Class<?> cores = Rerun.load("org.junit.runner.JUnitCore");
        Object result = cores.getMethod("run", requests).invoke(cores.getConstructor().newInstance(), request);
        for (Object failure : (List<?>) result.getClass().getMethod("getFailures").invoke(result)) {
            failures.add(Framework.JUNIT4.failureIn(failure));
        }
        return (Integer) result.getClass().getMethod("getRunCount").invoke(result);
    }
}
