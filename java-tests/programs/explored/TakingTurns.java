// Threads that sleep, spin, yield, wait and queue for a lock, and write down in which order they ran.

import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

public class TakingTurns {
    static final ConcurrentLinkedQueue<String> ORDER = new ConcurrentLinkedQueue<>();
    static final ReentrantLock LOCK = new ReentrantLock();
    static volatile boolean open;
    static boolean signalled;

    interface Work {
        void run() throws Exception;
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                ORDER.add(name + " begins");
                work.run();
                ORDER.add(name + " ends");
            } catch (Exception failure) {
                ORDER.add(name + " is interrupted");
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        LOCK.lock();
        Thread forever = start("idler", () -> Thread.sleep(3_600_000));
        Thread[] threads = {
            start("spinner", () -> {
                while (!open) {
                    continue;
                }
            }),
            start("late sleeper", () -> Thread.sleep(2)),
            start("early sleeper", () -> Thread.sleep(1)),
            start("locker", () -> {
                LOCK.lock();
                LOCK.unlock();
            }),
            start("waiter", () -> {
                synchronized (ORDER) {
                    while (!signalled) {
                        ORDER.wait();
                    }
                }
            }),
        };
        ORDER.add("main yields");
        Thread.yield();
        Thread.sleep(5);
        LOCK.unlock();
        synchronized (ORDER) {
            signalled = true;
            ORDER.notifyAll();
        }
        open = true;
        ORDER.add("main joins");
        for (Thread thread : threads) {
            thread.join();
        }
        forever.interrupt();
        forever.join();
        System.out.println(String.join(", ", ORDER));
    }
}
