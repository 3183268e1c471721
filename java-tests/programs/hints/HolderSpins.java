// The reader spins under its lock, so a writer that took the lock would never end the spin.

public class HolderSpins {
    static final Object LOCK = new Object();
    static boolean filled;

    static void first() throws Exception {
        synchronized (LOCK) {
            while (!filled) {
                Thread.sleep(20);
            }
        }
    }

    static void second() throws Exception {
        filled = true;
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(HolderSpins::first, HolderSpins::second);
    }
}
