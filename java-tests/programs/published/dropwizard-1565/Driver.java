// jars: io.dropwizard.metrics:metrics-core:4.1.6
// fixed: io.dropwizard.metrics:metrics-core:4.1.7
// bug: The first reader of a CachedGauge moves the reload time forward before it stores the value. A second reader in
//   between takes the cache for fresh and returns null.
// reference: https://github.com/dropwizard/metrics/issues/1565
// finding: CachedGauge
import com.codahale.metrics.CachedGauge;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

public class Driver {
    static class QueueDepth extends CachedGauge<Integer> {
        QueueDepth() {
            super(1, TimeUnit.HOURS);
        }

        @Override
        protected Integer loadValue() {
            return 12;
        }
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Integer> alone = new FutureTask<>(new QueueDepth()::getValue); // the same on one thread first
        alone.run();
        Integer expected = alone.get();

        QueueDepth gauge = new QueueDepth();
        FutureTask<Integer> first = new FutureTask<>(gauge::getValue);
        new Thread(first).start();
        FutureTask<Integer> second = new FutureTask<>(gauge::getValue);
        new Thread(second).start();
        if (!expected.equals(first.get()) || !expected.equals(second.get())) {
            throw new AssertionError("the reporters read " + first.get() + " and " + second.get());
        }
    }
}
