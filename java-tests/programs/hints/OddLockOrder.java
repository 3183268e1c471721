// Two places take A before B, and one takes B first.

public class OddLockOrder {
    static final Object A = new Object();
    static final Object B = new Object();
    static int moves;

    static void first() throws Exception {
        synchronized (A) {
            synchronized (B) {
                moves++;
            }
        }
        synchronized (A) {
            synchronized (B) {
                moves++;
            }
        }
    }

    static void second() throws Exception {
        synchronized (B) {
            synchronized (A) {
                moves--;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(OddLockOrder::first, OddLockOrder::second);
    }
}
