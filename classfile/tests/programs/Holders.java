import java.util.HashMap;
import java.util.Map;

public class Holders {
    static final long[] TOTALS = new long[2];
    final Map<Object, Object> cache = new HashMap<>();
    final Map<Object, Object> spare = new HashMap<>();
    final Object untyped = new HashMap<>();

    void nested() {
        cache.put("key", spare.get("key"));
    }

    void branchingArgument(boolean flag) {
        cache.put("key", flag ? spare : "none");
    }

    void compound(int index) {
        TOTALS[index] += 2;
    }

    void cast() {
        ((Map<?, ?>) untyped).clear();
    }

    void either(boolean flag) {
        (flag ? cache : spare).clear();
    }

    void result() {
        cache.keySet().clear();
    }

    void loop(Map<Object, Object> other) {
        while (!cache.isEmpty()) {
            other.remove(spare);
        }
    }
}
