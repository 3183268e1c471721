// Each way in which no thread can go on, and each in which that only seems so.
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class Hangs {
    static final CountDownLatch latch = new CountDownLatch(1);
    static final CountDownLatch both = new CountDownLatch(2);

    public static void main(String[] args) throws Exception {
        Hangs.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void latch() throws Exception {
        latch.await();
    }

    static void future() {
        CompletableFuture.runAsync(() -> { }, Executors.newCachedThreadPool()).join();
        new CompletableFuture<>().join();
    }

    static void pool() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> pool.submit(() -> 1).get()).get();
    }

    static void owner() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread careless = new Thread(lock::lock, "careless");
        careless.start();
        careless.join();
        lock.lock();
    }

    static void upgrade() {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        lock.readLock().lock();
        lock.writeLock().lock();
    }

    static synchronized void lone() throws Exception {
        Hangs.class.wait();
    }

    static void unclosed() {
        Executors.newFixedThreadPool(1).execute(() -> { });
    }

    static void quits() throws Exception {
        Object left = new Object();
        Object right = new Object();
        new Thread(() -> nest(left, right)).start();
        new Thread(() -> nest(right, left)).start();
        both.await();
        Thread.sleep(300);
        System.exit(0);
    }

    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            both.countDown();
            while (both.getCount() > 0) {
                Thread.yield();
            }
            synchronized (inner) {
                latch.countDown();
            }
        }
    }

    static void timer() throws Exception {
        CompletableFuture.runAsync(latch::countDown, CompletableFuture.delayedExecutor(4, TimeUnit.SECONDS));
        latch.await();
    }

    static void process() throws Exception {
        new ProcessBuilder("sleep", "4").start().waitFor();
    }

    static void socket() throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        new ProcessBuilder("bash", "-c", "(sleep 4; echo >/dev/tcp/127.0.0.1/" + server.getLocalPort() + ") &")
                .inheritIO().start().waitFor();
        ExecutorService threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                .invoke(null);
        threads.submit(server::accept).get();
    }
}
