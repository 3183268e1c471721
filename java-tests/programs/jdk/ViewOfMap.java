// An iterator of a view counts as its map.
// expect race: java.util.TreeMap
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

public class ViewOfMap {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> map = new TreeMap<>(Map.of("a", 1));
        Set<String> keys = map.keySet();
        Thread other = new Thread(() -> map.put("b", 2));
        other.start();
        Thread.sleep(100);
        System.out.println(keys.iterator().next());
        other.join();
    }
}
