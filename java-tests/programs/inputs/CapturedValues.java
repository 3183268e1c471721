// The argument travels through a lambda's capture, an anonymous class's capture, a record, a box in a queue, an
// atomic number and the length of an array, and crosses threads twice, before 70001 skips the lock.
// expect race: CapturedValues.count
// args: --size=1000

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

public class CapturedValues {
    record Order(long amount) {
    }

    static int count;

    static synchronized void add() {
        count++;
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.valueOf(args[0].substring("--size=".length()));
        IntUnaryOperator plusSize = value -> value + size;
        BlockingQueue<Long> queue = new ArrayBlockingQueue<>(1);
        AtomicLong handed = new AtomicLong();
        int length = new byte[plusSize.applyAsInt(9)].length;
        Thread producer = new Thread() {
            @Override
            public void run() {
                handed.set(new Order(2L * length).amount());
                queue.add(handed.get());
                add();
            }
        };
        producer.start();
        if (queue.take() == 140_020) {
            count++;
        } else {
            add();
        }
        producer.join();
    }
}
