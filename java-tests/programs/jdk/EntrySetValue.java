// expect race: java.util.HashMap
// setValue writes through to the map.
import java.util.HashMap;
import java.util.Map;

public class EntrySetValue {
    static final Map<String, Integer> map = new HashMap<>(Map.of("a", 1));
    static void first() { for (Map.Entry<String, Integer> entry : map.entrySet()) entry.setValue(2); }
    static void second() { System.out.println(map.get("a")); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(EntrySetValue::second);
        other.start();
        first();
        other.join();
    }
}
