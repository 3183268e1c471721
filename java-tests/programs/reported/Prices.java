// A map in a final field and a lazily made object with final fields, each reached by many calls before it races.
import java.util.HashMap;
import java.util.Map;

public class Prices {
    record Currency(String code) {
    }

    static Currency currency;
    final Map<String, Integer> cache = new HashMap<>();

    static Currency currency() {
        if (currency == null) {
            currency = new Currency("EUR");
        }
        return currency;
    }

    void store(String item) {
        cache.put(item, 1);
    }

    void warmUp() {
        for (int i = 0; i < 100; i++) {
            store("tea");
        }
    }

    void sell() {
        store("cake");
    }

    public static void main(String[] args) throws Exception {
        Prices prices = new Prices();
        Runnable work = args[0].equals("map") ? prices::sell : Prices::currency;
        prices.warmUp();
        Thread other = new Thread(work);
        other.start();
        Thread.sleep(200);
        work.run();
        other.join();
    }
}
