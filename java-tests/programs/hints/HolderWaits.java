// The holder waits on another monitor for the thread that lacks the lock.

public class HolderWaits {
    static final Object LOCK = new Object();
    static final Object SIGNAL = new Object();
    static boolean done;
    static int total;

    static void first() throws Exception {
        synchronized (LOCK) {
            total = 30;
            synchronized (SIGNAL) {
                while (!done) {
                    SIGNAL.wait();
                }
            }
        }
    }

    static void second() throws Exception {
        total = 5;
        synchronized (SIGNAL) {
            done = true;
            SIGNAL.notifyAll();
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(HolderWaits::first, HolderWaits::second);
    }
}
