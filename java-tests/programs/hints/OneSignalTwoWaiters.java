// The waiter checks its state in a loop, but a thread that dozes on the same monitor can take its signal.

public class OneSignalTwoWaiters {
    static final Object LOCK = new Object();
    static boolean open;

    static void pass() throws Exception {
        synchronized (LOCK) {
            while (!open) {
                LOCK.wait();
            }
        }
    }

    static void open() {
        synchronized (LOCK) {
            open = true;
            LOCK.notify();
        }
    }

    static void doze() throws Exception {
        synchronized (LOCK) {
            LOCK.wait(10);
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(OneSignalTwoWaiters::pass, OneSignalTwoWaiters::open, OneSignalTwoWaiters::doze);
    }
}
