// expect clean
// ArrayList.addAll only calls toArray, which takes the monitor.
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class AddAllOfSynchronized {
    static final List<String> shared = Collections.synchronizedList(new ArrayList<>());
    static void first() { shared.add("a"); }
    static void second() { new ArrayList<String>().addAll(shared); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(AddAllOfSynchronized::second);
        other.start();
        first();
        other.join();
    }
}
