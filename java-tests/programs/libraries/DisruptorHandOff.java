// The slots of a Disruptor's ring are filled by one thread and read by another, lap after lap.
// library: com.lmax:disruptor:4.0.0
// allow race: com.lmax.*
import com.lmax.disruptor.dsl.Disruptor;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

public class DisruptorHandOff {
    static class Slot {
        int value;
    }

    static int sum;

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(10);
        Disruptor<Slot> disruptor = new Disruptor<>(Slot::new, 4, Executors.defaultThreadFactory());
        disruptor.handleEventsWith((slot, sequence, endOfBatch) -> {
            sum += slot.value;
            done.countDown();
        });
        disruptor.start();
        for (int i = 1; i <= 10; i++) {
            int value = i;
            disruptor.publishEvent((slot, sequence) -> slot.value = value);
        }
        done.await();
        disruptor.halt();
        System.out.println(sum);
    }
}
