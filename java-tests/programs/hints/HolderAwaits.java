// The holder awaits the thread that lacks the lock.

import java.util.concurrent.CountDownLatch;

public class HolderAwaits {
    static final Object LOCK = new Object();
    static final CountDownLatch DONE = new CountDownLatch(1);
    static int total;

    static void first() throws Exception {
        synchronized (LOCK) {
            total = 30;
            DONE.await();
        }
    }

    static void second() throws Exception {
        total = 5;
        DONE.countDown();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(HolderAwaits::first, HolderAwaits::second);
    }
}
