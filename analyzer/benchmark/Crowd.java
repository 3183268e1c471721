import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Many threads that share a monitor, a map, an atomic and a latch, and race on one field. */
public class Crowd {
    private static final Map<Integer, Integer> TALLY = new ConcurrentHashMap<>();
    private static final AtomicInteger TICKETS = new AtomicInteger();
    private static final CountDownLatch START = new CountDownLatch(1);
    private static int guarded;
    private static int planted;

    /** Takes {@code platform} or {@code virtual}, the number of threads, and the rounds for each. */
    public static void main(String[] args) throws ReflectiveOperationException, InterruptedException {
        List<Thread> threads = new ArrayList<>();
        int rounds = Integer.parseInt(args[2]);
        for (int number = Integer.parseInt(args[1]); number > 0; number--) {
            threads.add(start(args[0], () -> work(rounds)));
        }
        START.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(guarded);
    }

    private static Thread start(String kind, Runnable work) throws ReflectiveOperationException {
        if (kind.equals("virtual")) {
            return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
        }
        Thread thread = new Thread(work);
        thread.start();
        return thread;
    }

    private static void work(int rounds) {
        try {
            START.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        for (int round = 0; round < rounds; round++) {
            TALLY.merge(TICKETS.incrementAndGet() % 100, 1, Integer::sum);
            synchronized (Crowd.class) {
                guarded++;
            }
        }
        planted = rounds;
    }
}
