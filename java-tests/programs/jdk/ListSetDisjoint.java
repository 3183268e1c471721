// expect clean
// ArrayList's Javadoc: setting an element is no structural change.
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class ListSetDisjoint {
    static final List<String> results = new ArrayList<>(Collections.nCopies(2, ""));
    static void first() { results.set(0, "a"); }
    static void second() { results.set(1, "b"); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(ListSetDisjoint::second);
        other.start();
        first();
        other.join();
    }
}
