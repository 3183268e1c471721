// jars: org.hdrhistogram:HdrHistogram:2.1.8
// fixed: org.hdrhistogram:HdrHistogram:2.1.9
// bug: The maximum is read once for the comparison and again as the expected value of the compare-and-set, so a smaller
//   value can replace a larger one that arrived in between, and nothing retries the larger.
// reference: https://github.com/HdrHistogram/HdrHistogram/pull/92
// finding: AbstractHistogram\.(maxValue|updatedMaxValue)
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

public class Driver {
    public static void main(String[] args) throws Exception {
        Histogram latencies = new AtomicHistogram(1000, 2);
        latencies.recordValue(5);
        Thread quick = new Thread(() -> latencies.recordValue(20));
        Thread slow = new Thread(() -> latencies.recordValue(90));
        quick.start();
        slow.start();
        quick.join();
        slow.join();
        if (latencies.getTotalCount() != 3 || latencies.getMaxValue() != 90) {
            throw new AssertionError(latencies.getTotalCount() + " values, maximum " + latencies.getMaxValue());
        }
    }
}
