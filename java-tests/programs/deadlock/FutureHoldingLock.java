// A thread waits for a task that needs the lock that it holds.
// expect deadlock
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class FutureHoldingLock {
    static synchronized int load() {
        return 1;
    }

    static synchronized int await(Future<Integer> result) throws Exception {
        return result.get();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Future<Integer> result = pool.submit(FutureHoldingLock::load);
        Thread.sleep(200);
        System.out.println(await(result));
        pool.shutdown();
    }
}
