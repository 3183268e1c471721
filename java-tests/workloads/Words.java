import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Threads look the words of one list up in one dictionary, and count their stems in maps of their own. */
public class Words {
    static int planted;

    public static void main(String[] args) throws InterruptedException {
        Map<String, String> stems = new HashMap<>();
        for (int i = 0; i < 5_000; i++) {
            stems.put("word" + i, "stem" + i / 10);
        }
        List<String> text = new ArrayList<>();
        for (int i = 0; i < 50_000; i++) {
            text.add("word" + i * 31 % 6_000);
        }
        Map<String, Integer> totals = new HashMap<>();
        Thread[] readers = new Thread[3];
        for (int t = 0; t < readers.length; t++) {
            int id = t;
            readers[t] = new Thread(() -> {
                planted = id + 1;
                Map<String, Integer> counts = count(text, stems);
                synchronized (totals) {
                    counts.forEach((stem, count) -> totals.merge(stem, count, Integer::sum));
                }
            });
            readers[t].start();
        }
        for (Thread reader : readers) {
            reader.join();
        }
        System.out.println(totals.size() + " " + totals.get("stem7"));
    }

    static Map<String, Integer> count(List<String> text, Map<String, String> stems) {
        Map<String, Integer> counts = new HashMap<>();
        for (int pass = 0; pass < 30; pass++) {
            for (String word : text) {
                counts.merge(stems.getOrDefault(word, "unknown"), 1, Integer::sum);
            }
        }
        return counts;
    }
}
