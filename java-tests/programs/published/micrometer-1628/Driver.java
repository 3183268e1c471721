// jars: io.micrometer:micrometer-core:1.3.0
// fixed: io.micrometer:micrometer-core:1.3.1
// bug: A new meter enters the registry's map before a composite registry has attached its children. A second thread
//   finds the childless counter there, and its increment is lost.
// reference: https://github.com/micrometer-metrics/micrometer/pull/1628
// finding: MeterRegistry\.(meterMap|getOrCreateMeter)|AbstractCompositeMeter
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;

public class Driver {
    public static void main(String[] args) throws Exception {
        SimpleMeterRegistry backend = new SimpleMeterRegistry();
        CompositeMeterRegistry registry = new CompositeMeterRegistry();
        registry.add(backend);
        registry.counter("starts").increment();
        Thread a = new Thread(() -> registry.counter("requests").increment());
        a.start();
        Thread b = new Thread(() -> registry.counter("requests").increment());
        b.start();
        a.join();
        b.join();
        double count = backend.counter("requests").count();
        if (count != 2) {
            throw new AssertionError("counted " + count + " of 2 requests");
        }
    }
}
