// expect race: java.util.ArrayList
// toString iterates, and can throw ConcurrentModificationException.
import java.util.ArrayList;
import java.util.List;

public class ListInConcatenation {
    static final List<String> list = new ArrayList<>();
    static void first() { list.add("a"); }
    static void second() { pause(100); System.out.println("is " + list + list.toString() + String.join(",", list)); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(ListInConcatenation::second);
        other.start();
        first();
        other.join();
    }
}
