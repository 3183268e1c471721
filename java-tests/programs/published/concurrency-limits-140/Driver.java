// jars: com.netflix.concurrency-limits:concurrency-limits-core:0.3.6,org.slf4j:slf4j-api:1.7.36
// fixed: com.netflix.concurrency-limits:concurrency-limits-core:0.4.0,org.slf4j:slf4j-api:1.7.36
// bug: SimpleLimiter compares the number of calls in flight with the limit and counts the new call in a later step, so
//   two callers can both take the last place.
// reference: https://github.com/Netflix/concurrency-limits/issues/140
// finding: SimpleLimiter\.acquire|AbstractLimiter\.(inFlight|getInflight|createListener)
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import java.util.concurrent.FutureTask;

public class Driver {
    public static void main(String[] args) throws Exception {
        Limiter<String> limiter = SimpleLimiter.newBuilder().limit(FixedLimit.of(2)).build();
        limiter.acquire("upload").orElseThrow();
        FutureTask<Boolean> first = new FutureTask<>(() -> limiter.acquire("search").isPresent());
        new Thread(first).start();
        FutureTask<Boolean> second = new FutureTask<>(() -> limiter.acquire("checkout").isPresent());
        new Thread(second).start();
        if (first.get().equals(second.get())) {
            throw new AssertionError("one place was left, and both callers were told " + first.get());
        }
    }
}
