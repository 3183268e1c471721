// The wait has no condition, so the signal may come first.

public class EarlySignal {
    static final Object LOCK = new Object();
    static boolean ready;

    static void first() throws Exception {
        synchronized (LOCK) {
            LOCK.wait();
        }
    }

    static void second() throws Exception {
        synchronized (LOCK) {
            ready = true;
            LOCK.notifyAll();
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(EarlySignal::first, EarlySignal::second);
    }
}
