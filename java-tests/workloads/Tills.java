// Other locks: four clerks pay into tills, through a synchronized method or under a ReentrantLock.
import java.util.SplittableRandom;
import java.util.concurrent.locks.ReentrantLock;

public class Tills {
    static final class Till {
        final ReentrantLock lock = new ReentrantLock();
        long cash;

        synchronized void payInMethod(int amount) {
            cash += amount;
        }

        void payUnderLock(int amount) {
            lock.lock();
            try {
                cash += amount;
            } finally {
                lock.unlock();
            }
        }
    }

    int planted;

    public static void main(String[] args) throws InterruptedException {
        boolean inMethods = args[0].equals("methods");
        Tills shared = new Tills();
        Thread bystander = new Thread(() -> shared.planted = 1);
        bystander.start();
        Till[] tills = new Till[256];
        for (int i = 0; i < tills.length; i++) tills[i] = new Till();
        Thread[] clerks = new Thread[4];
        for (int c = 0; c < clerks.length; c++) {
            int id = c;
            clerks[c] = new Thread(() -> {
                SplittableRandom random = new SplittableRandom(id);
                for (int i = 0; i < 2_000_000; i++) {
                    if (id == 0 && i == 1_234_567) shared.planted = 2;
                    Till till = tills[random.nextInt(tills.length)];
                    if (inMethods) till.payInMethod(i % 7);
                    else till.payUnderLock(i % 7);
                }
            });
            clerks[c].start();
        }
        for (Thread clerk : clerks) clerk.join();
        long total = 0;
        for (Till till : tills) total += till.cash;
        bystander.join();
        System.out.println(total);
    }
}
