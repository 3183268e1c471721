import java.util.Map;
import java.util.WeakHashMap;

public class WeakKeyKeptAlive {
    public static void main(String[] args) throws Exception {
        Map<Object, String> cache = new WeakHashMap<>();
        Object key = new Object();
        cache.put(key, "value");
        key = null;
        System.gc();
        Thread.sleep(200);
        if (!cache.isEmpty()) throw new AssertionError("the key was not collected");
    }
}
