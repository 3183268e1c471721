// The holder waits, but on the lock itself, which lets other threads in.

public class WaitFreesLock {
    static final Object LOCK = new Object();
    static int total;

    static void first() throws Exception {
        synchronized (LOCK) {
            LOCK.wait(1);
            total += 30;
        }
    }

    static void second() throws Exception {
        total -= 5;
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(WaitFreesLock::first, WaitFreesLock::second);
    }
}
