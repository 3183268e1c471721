// Each order of two locks is used once.

public class TwoLockOrders {
    static final Object A = new Object();
    static final Object B = new Object();
    static int moves;

    static void first() throws Exception {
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
        Staggered.run(TwoLockOrders::first, TwoLockOrders::second);
    }
}
