// The locks that compute holds on two keys are taken in both orders.
// expect deadlock
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class ComputeInversion {
    public static void main(String[] args) throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        Thread other = new Thread(() -> map.compute(1, (key, old) -> map.compute(2, (inner, none) -> null)));
        other.start();
        Thread.sleep(200);
        map.compute(2, (key, old) -> map.compute(1, (inner, none) -> null));
        other.join();
    }
}
