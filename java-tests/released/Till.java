// The program of the saved files beside it. They name its lines, so it must stay as it is.
import java.util.HashMap;
import java.util.Map;

public class Till {
    static final Object DRAWER = new Object();
    static final Object LEDGER = new Object();
    static final Map<String, Integer> PRICES = new HashMap<>();
    static int total;

    static void both(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread clerk = new Thread(() -> {
            total = 30;
            PRICES.put("tea", 3);
            both(DRAWER, LEDGER);
        }, "clerk");
        clerk.start();
        Thread.sleep(300);
        both(LEDGER, DRAWER);
        PRICES.put("cake", 4);
        total = 5;
        clerk.join();
    }
}
