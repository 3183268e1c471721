// Many threads: so many platform or virtual ones are alive at once, and each adds to a total under a lock.
import java.util.concurrent.CountDownLatch;

public class Crowd {
    int planted;
    long total;

    void join(CountDownLatch start) {
        try {
            start.await();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
        for (int i = 0; i < 10; i++) {
            synchronized (this) {
                total += i;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Crowd shared = new Crowd();
        Thread bystander = new Thread(() -> shared.planted = 1);
        bystander.start();
        Thread.Builder builder = args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform();
        CountDownLatch start = new CountDownLatch(1);
        Thread[] threads = new Thread[Integer.parseInt(args[1])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = builder.start(() -> shared.join(start));
        }
        start.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        shared.planted = 2;
        bystander.join();
        System.out.println(shared.total);
    }
}
