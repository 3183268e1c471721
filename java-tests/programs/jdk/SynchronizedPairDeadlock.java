// expect deadlock
// addAll holds its own monitor while it takes the other list's.
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class SynchronizedPairDeadlock {
    static final List<String> a = Collections.synchronizedList(new ArrayList<>());
    static final List<String> b = Collections.synchronizedList(new ArrayList<>());
    static void first() { a.addAll(b); }
    static void second() { pause(200); b.addAll(a); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(SynchronizedPairDeadlock::second);
        other.start();
        first();
        other.join();
    }
}
