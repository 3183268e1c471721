// expect race: PoolHidesRace.count
// Two tasks on two workers. The pool's own counters must not order them.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class PoolHidesRace {
    static int count;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (int i = 0; i < 2; i++) pool.execute(() -> count++);
        pool.shutdown();
        pool.awaitTermination(5, TimeUnit.SECONDS);
    }
}
