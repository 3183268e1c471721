// A get moves an entry of an access-ordered map, and so is a write.
// expect race: java.util.LinkedHashMap
import java.util.LinkedHashMap;
import java.util.Map;

public class AccessOrderedGet {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> cache = new LinkedHashMap<>(4, 0.75f, true);
        cache.put("a", 1);
        cache.put("b", 2);
        Thread other = new Thread(() -> cache.get("a"));
        other.start();
        Thread.sleep(100);
        System.out.println(cache.get("b"));
        other.join();
    }
}
