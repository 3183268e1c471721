package racewit.runtime.hooks;

import java.util.ArrayList;
import java.util.List;
import racewit.runtime.jdk.Framework;
import racewit.runtime.record.Troubles;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Native;

/**
 * A main class that runs some tests with no build tool. It uses the program's own test framework, of whichever version,
 * which only reflection can reach from here.
 */
public final class Rerun {
    private static final int FAILED = 1;
    private static final int NOT_RUN = 2;
    private static final int FRAMES = 6;

    private Rerun() {
    }

    /** Takes the tests' unique ids. After {@link Names#APART}, each runs by itself and has an outcome of its own. */
    public static void main(String[] ids) throws ReflectiveOperationException {
        if (ids.length == 0 || !ids[0].equals(Names.APART)) {
            System.exit(run(ids));
        }
        for (int i = 1; i < ids.length; i++) {
            Scheduling.get().trialBegins(ids[i]);
            run(ids[i]);
            Native.endTrial();
        }
        System.exit(0);
    }

    private static int run(String... ids) throws ReflectiveOperationException {
        List<Throwable> failures = new ArrayList<>();
        List<String> ofPlatform = new ArrayList<>();
        long started = 0;
        for (String id : ids) {
            if (id.startsWith(Framework.JUNIT4_ID)) {
                started += Junit4Runner.run(id, failures);
            } else if (id.startsWith(Framework.TESTNG_ID)) {
                started += TestNgRunner.run(id, failures);
            } else {
                ofPlatform.add(id);
            }
        }
        started += ofPlatform.isEmpty() ? 0 : PlatformRunner.run(ofPlatform, failures);
        for (Throwable failure : failures) {
            report(failure);
        }
        if (failures.isEmpty() && started == 0) {
            System.err.println("No test was run: " + String.join(", ", ids));
            return NOT_RUN;
        }
        return failures.isEmpty() ? 0 : FAILED;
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
            boolean servesTestRunner = Native.isFramework(frame.getClassName())
                    || shown > 0 && "java.base".equals(frame.getModuleName());
            if (!servesTestRunner && shown++ < FRAMES) {
                text.append("\n    at ").append(frame);
            }
        }
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }
}
