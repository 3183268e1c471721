// jars: org.jdbi:jdbi3-core:3.37.0
// fixed: org.jdbi:jdbi3-core:3.37.1
// bug: Loading an entry takes the eviction queue's lock inside the lock of a map bin, and eviction takes the two in the
//   other order. A load and an eviction that meet in one bin deadlock.
// reference: https://github.com/jdbi/jdbi/issues/2274
// finding: DefaultJdbiCache
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.cache.JdbiCache;
import org.jdbi.v3.core.cache.internal.DefaultJdbiCacheBuilder;

public class Driver {
    static FutureTask<String> lookUp(JdbiCache<Integer, String> cache, int key) {
        FutureTask<String> task = new FutureTask<>(() -> cache.get(key));
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    public static void main(String[] args) throws Exception {
        JdbiCache<Integer, String> cache =
                DefaultJdbiCacheBuilder.builder().maxSize(2).buildWithLoader(key -> "query " + key);
        for (int key = 0; key < 3; key++) {
            cache.get(key);
        }
        // The cache is full, so each new key evicts an old one. Keys 1 and 17 share a bin.
        FutureTask<String> first = lookUp(cache, 3);
        FutureTask<String> second = lookUp(cache, 17);
        String got = first.get(10, TimeUnit.SECONDS) + ", " + second.get(10, TimeUnit.SECONDS);
        if (!got.equals("query 3, query 17")) {
            throw new AssertionError(got);
        }
    }
}
