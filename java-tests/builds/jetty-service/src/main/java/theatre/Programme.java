package theatre;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** All requests share a map that is not made for that. */
final class Programme {
    private final Map<String, String> pages = new HashMap<>();

    String page(String play) {
        String page = pages.get(play);
        if (page == null) {
            page = play.toUpperCase(Locale.ROOT);
            pages.put(play, page);
        }
        return page;
    }
}
