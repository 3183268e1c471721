// expect race: TableWrittenLate$Rate.percent
// The update follows the reader's first reads of every rate, but not its last read of one of them.
import java.util.concurrent.CountDownLatch;

public class TableWrittenLate {
    static final class Rate {
        int percent;
        int days;
    }

    static volatile int rounds;

    static int sum(Rate[] rates, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += rates[i].percent;
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        Rate[] rates = new Rate[20];
        java.util.Arrays.setAll(rates, i -> new Rate());
        CountDownLatch warm = new CountDownLatch(1);
        Thread reader = new Thread(() -> {
            for (int round = 0; round < 2_000; round++) {
                rounds = round + sum(rates, 0, rates.length) + rates[round % rates.length].days;
            }
            warm.countDown();
            rounds = sum(rates, 13, 14);
        });
        sum(rates, 0, rates.length);
        reader.start();
        warm.await();
        Thread.sleep(200);
        for (Rate rate : rates) {
            rate.percent = 7;
            rate.days = 30;
        }
        reader.join();
    }
}
