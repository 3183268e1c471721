import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Hands out a stream whose lambda reads the map after the lock is gone. */
public class Registry {
    private static final Map<String, String> NAMES = new HashMap<>();

    static Stream<String> names() {
        synchronized (NAMES) {
            return Stream.of("first").map(String::trim).map(key -> NAMES.get(key));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread adding = new Thread(() -> {
            synchronized (NAMES) {
                NAMES.put("second", "b");
            }
        });
        adding.start();
        Thread.sleep(50);
        List<String> names = names().toList();
        adding.join();
        System.out.println(names.size());
    }
}
