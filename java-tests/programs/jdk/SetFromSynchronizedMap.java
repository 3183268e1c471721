// expect clean
// Every call takes the synchronized map's monitor.
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

public class SetFromSynchronizedMap {
    static final Set<String> set = Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));
    static void first() { set.add("a"); }
    static void second() { set.add("b"); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(SetFromSynchronizedMap::second);
        other.start();
        first();
        other.join();
    }
}
