// Guava testlib's map suites on Guava's cache, four at a time.
// library: com.google.guava:guava-testlib:33.5.0-jre
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.testing.ConcurrentMapTestSuiteBuilder;
import com.google.common.collect.testing.TestStringMapGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.MapFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import junit.framework.TestResult;

public class GuavaMaps {
    static String runSuite(CacheBuilder<Object, Object> caches) {
        TestResult result = new TestResult();
        ConcurrentMapTestSuiteBuilder.using(new TestStringMapGenerator() {
            @Override
            protected Map<String, String> create(Map.Entry<String, String>[] entries) {
                Map<String, String> map = caches.<String, String>build().asMap();
                for (Map.Entry<String, String> entry : entries) {
                    map.put(entry.getKey(), entry.getValue());
                }
                return map;
            }
        }).named("cache").withFeatures(CollectionSize.ANY, MapFeature.GENERAL_PURPOSE,
                CollectionFeature.SUPPORTS_ITERATOR_REMOVE).createTestSuite().run(result);
        return result.runCount() + " run, " + (result.failureCount() + result.errorCount()) + " failed";
    }

    public static void main(String[] args) throws Exception {
        List<Callable<String>> suites = new ArrayList<>();
        for (CacheBuilder<Object, Object> caches : List.of(CacheBuilder.newBuilder(),
                CacheBuilder.newBuilder().maximumSize(100), CacheBuilder.newBuilder().concurrencyLevel(1),
                CacheBuilder.newBuilder().recordStats())) {
            suites.add(() -> runSuite(caches));
        }
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (Future<String> result : pool.invokeAll(suites)) {
            System.out.println(result.get());
        }
        pool.shutdown();
    }
}
