// Exceptions keep their messages and stack traces.
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

public class ExceptionTexts {
    interface Step {
        void run() throws Exception;
    }

    static ExceptionTexts none;
    int count;
    long[] totals;
    Object lock;
    Condition ready;
    List<String> names;

    static void show(Step step) {
        try {
            step.run();
        } catch (Exception failure) {
            System.out.println(failure + " " + Arrays.toString(failure.getStackTrace()));
        }
    }

    public static void main(String[] args) {
        ExceptionTexts empty = new ExceptionTexts();
        show(() -> none.count++);
        show(() -> none.count = 1);
        show(() -> empty.totals[0] = 1);
        show(() -> System.out.println((new int[1])[2]));
        show(() -> ((Object[]) new String[1])[0] = 1);
        show(() -> empty.names.add("x"));
        show(() -> new HashMap<String, String>().get("x").length());
        show(() -> System.arraycopy(new int[1], 0, new int[1], 0, 2));
        show(() -> {
            synchronized (empty.lock) {
                empty.count++;
            }
        });
        show(() -> empty.lock.wait());
        show(() -> empty.lock.wait(1, 1));
        show(() -> empty.lock.notifyAll());
        show(() -> empty.ready.await(1, TimeUnit.SECONDS));
        show(() -> empty.ready.signal());
        show(() -> empty.wait());
        show(() -> empty.notify());
        show(() -> new ReentrantLock().newCondition().await());
        show(() -> new ReentrantLock().unlock());
        show(() -> {
            synchronized (empty) {
                empty.wait(-1);
            }
        });
        show(() -> {
            Thread.currentThread().interrupt();
            synchronized (empty) {
                empty.wait();
            }
        });
    }
}
