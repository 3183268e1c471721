// expect deadlock
// The keys differ, but share a bin of the map, and so its lock.
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class KeysInOneBin {
    static final Map<Integer, String> cache = new ConcurrentHashMap<>(Map.of(1, "one"));
    static int loaded;

    static synchronized String load(int key) {
        return "number " + key + " of " + ++loaded;
    }

    static synchronized void evict(int key) {
        loaded--;
        cache.remove(key);
    }

    public static void main(String[] args) throws Exception {
        Thread loader = new Thread(() -> cache.computeIfAbsent(1025, KeysInOneBin::load));
        loader.start();
        Thread.sleep(100);
        evict(1);
        loader.join();
    }
}
