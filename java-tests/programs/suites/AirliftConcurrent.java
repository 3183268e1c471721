// The published tests of Airlift's concurrent module, which use TestNG.
// library: io.airlift:concurrent:206
// library: io.airlift:concurrent:206:tests
// library: io.airlift:testing:206
// library: org.assertj:assertj-core:3.18.1
// library: org.testng:testng:6.14.3
import java.util.List;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

public class AirliftConcurrent {
    private static final List<String> TESTS =
            List.of("AsyncSemaphore", "BoundedExecutor", "ExtendedSettableFuture", "MoreFutures", "ThreadLocalCache");

    public static void main(String[] args) throws ClassNotFoundException {
        Class<?>[] classes = new Class<?>[TESTS.size()];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = Class.forName("io.airlift.concurrent.Test" + TESTS.get(i));
        }
        TestListenerAdapter results = new TestListenerAdapter();
        TestNG runner = new TestNG(false);
        runner.setVerbose(0);
        runner.setTestClasses(classes);
        runner.addListener((org.testng.ITestNGListener) results);
        runner.run();
        results.getPassedTests().stream().map(test -> "passed " + test.getName()).sorted().forEach(System.out::println);
        results.getFailedTests().stream().map(test -> "failed " + test.getName()).sorted().forEach(System.out::println);
        System.exit(0);
    }
}
