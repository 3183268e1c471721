// A map that no lock guards.

import java.util.Map;

public class SharedMap {
    static final Map<String, Integer> PRICES = new java.util.HashMap<>();

    static void first() throws Exception {
        PRICES.put("tea", 3);
    }

    static void second() throws Exception {
        System.out.println(PRICES.get("tea"));
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(SharedMap::first, SharedMap::second);
    }
}
