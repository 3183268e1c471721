// A skip list orders a put before the get that sees it.
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

public class SkipListHandOff {
    static int data;

    public static void main(String[] args) throws Exception {
        Map<String, String> map = new ConcurrentSkipListMap<>();
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                map.put("key", "value");
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        while (map.get("key") == null) {
            Thread.sleep(5);
        }
        System.out.println(data);
        giver.join();
    }
}
