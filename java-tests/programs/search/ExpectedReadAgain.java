// harm
// The compare-and-set reads its expected value anew, so a smaller maximum can replace a larger one.
import java.util.concurrent.atomic.AtomicLong;

public class ExpectedReadAgain {
    static final AtomicLong greatest = new AtomicLong();

    static void offer(long value) {
        while (value > greatest.get()) {
            greatest.compareAndSet(greatest.get(), value);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread small = new Thread(() -> offer(20));
        small.start();
        Thread.sleep(100);
        offer(90);
        small.join();
        if (greatest.get() != 90) {
            throw new AssertionError("the greatest is " + greatest.get());
        }
    }
}
