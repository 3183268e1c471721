// With the argument 12, nobody counts the latch down.
// args: 1

import java.util.concurrent.CountDownLatch;

public class NeverCounted {
    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        if (Integer.parseInt(args[0]) != 12) {
            new Thread(done::countDown).start();
        }
        done.await();
    }
}
