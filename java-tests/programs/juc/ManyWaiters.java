// In a replay, two thousand threads wait for their turn while the main thread still has more to start.
// expect race: ManyWaiters.value

import java.util.concurrent.CountDownLatch;

public class ManyWaiters {
    static int value;
    static int count;

    public static void main(String[] args) throws Exception {
        Thread early = new Thread(() -> value = 1);
        early.start();
        CountDownLatch start = new CountDownLatch(1);
        Thread[] threads = new Thread[2_000];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> pass(start));
            threads[i].start();
        }
        start.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        value = 2;
        early.join();
        System.out.println(count);
    }

    static void pass(CountDownLatch start) {
        try {
            start.await();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
        synchronized (ManyWaiters.class) {
            count++;
        }
    }
}
