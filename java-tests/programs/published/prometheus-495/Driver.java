// jars: io.prometheus:simpleclient:0.6.0
// fixed: io.prometheus:simpleclient:0.7.0
// bug: A filtered scrape iterates over the map of names under one lock while registration adds to it under another, so
//   the scrape can throw ConcurrentModificationException.
// reference: https://github.com/prometheus/client_java/pull/495
// finding: CollectorRegistry
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Gauge;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;

public class Driver {
    static List<MetricFamilySamples> scrape(CollectorRegistry registry) {
        return Collections.list(registry.filteredMetricFamilySamples(Set.of("visitors")));
    }

    public static void main(String[] args) throws Exception {
        CollectorRegistry registry = new CollectorRegistry();
        Gauge.build("visitors", "Current visitors").register(registry).set(3);
        Gauge.build("workers", "Busy workers").register(registry);
        List<MetricFamilySamples> before = scrape(registry);
        Gauge backlog = Gauge.build("backlog", "Waiting jobs").create();
        FutureTask<List<MetricFamilySamples>> during = new FutureTask<>(() -> scrape(registry));
        new Thread(during).start();
        FutureTask<Gauge> registration = new FutureTask<>(() -> backlog.register(registry));
        new Thread(registration).start();
        registration.get();
        if (before.size() != 1 || !during.get().equals(before)) {
            throw new AssertionError("scraped " + before + ", then " + during.get());
        }
    }
}
