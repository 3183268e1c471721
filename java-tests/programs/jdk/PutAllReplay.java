// expect race: PutAllReplay.data
// About one recording in six gives a witness that leaves the schedule.
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class PutAllReplay {
    static int data;

    public static void main(String[] args) throws Exception {
        Map<String, String> map = new ConcurrentHashMap<>();
        Thread t = new Thread(() -> {
            try { while (map.remove("k") == null) Thread.sleep(1); } catch (InterruptedException e) { }
            data++;
        });
        t.start();
        Thread.sleep(10);
        map.putAll(Map.of("k", "x"));
        data++;
        t.join();
    }
}
