// Calls through method references synchronise as direct ones do.
import java.util.concurrent.CountDownLatch;

public class MethodReferences {
    static int data;

    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        Runnable open = latch::countDown;
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                open.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        latch.await();
        System.out.println(data);
        giver.join();
    }
}
