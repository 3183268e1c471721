// Runs JUnit tests, and prints how each ended, in an order that does not depend on the run.
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

public class Launch implements TestExecutionListener {
    private final Set<String> results = new TreeSet<>();

    /** Runs the package's test classes; given patterns, only those that match one. */
    static void testsOf(String name, String... patterns) {
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        String[] classes = patterns.length > 0 ? patterns : new String[] {ClassNameFilter.STANDARD_INCLUDE_PATTERN};
        Launch listener = new Launch();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage(name))
                .filters(ClassNameFilter.includeClassNamePatterns(classes)).build(), listener);
        listener.results.forEach(out::println);
        System.exit(0);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        results.add(result.getStatus() + " " + test.getUniqueId());
    }
}
