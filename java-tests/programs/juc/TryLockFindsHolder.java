// A try fails only inside the holder's section, which comes after the first write.
// expect no race

import java.util.concurrent.locks.ReentrantLock;

public class TryLockFindsHolder {
    static int value;

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread prober = new Thread(() -> {
            pause(200);
            if (lock.tryLock()) {
                lock.unlock();
            } else {
                value = 2;
            }
        });
        prober.start();
        value = 1;
        lock.lock();
        pause(800);
        lock.unlock();
        prober.join();
        System.out.println(value);
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
