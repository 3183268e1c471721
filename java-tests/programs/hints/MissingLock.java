// One of two updates lacks the lock.

public class MissingLock {
    static final Object LOCK = new Object();
    static int total;

    static void first() throws Exception {
        synchronized (LOCK) {
            total += 30;
        }
    }

    static void second() throws Exception {
        total -= 5;
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(MissingLock::first, MissingLock::second);
    }
}
