package theatre;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Two guests can both get one seat. */
final class Seats {
    private final Map<String, String> guests = new ConcurrentHashMap<>();

    boolean book(String seat, String guest) {
        return guests.get(seat) == null && assign(seat, guest);
    }

    private boolean assign(String seat, String guest) {
        guests.put(seat, guest);
        return true;
    }
}
