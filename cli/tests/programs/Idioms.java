import com.google.errorprone.annotations.concurrent.LazyInit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Two threads go through four well-known races, with nothing to order them. */
public class Idioms {
    private static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    private static final List<String> NAMES = new ArrayList<>();
    @LazyInit
    private static Object cached;
    private static Object instance;
    private static int hits;

    static Object instance() {
        if (instance == null) {
            synchronized (Idioms.class) {
                if (instance == null) {
                    instance = new Object();
                }
            }
        }
        return instance;
    }

    static void work() {
        cached = new Object();
        LOCK.readLock().lock();
        hits = 1;
        LOCK.readLock().unlock();
        instance();
        NAMES.add("name");
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Idioms::work);
        other.start();
        while (other.getThreadGroup() != null) {
            Thread.sleep(10);
        }
        work();
    }
}
