// Taking A at the write that holds only B would invert the order of the two.

public class CureWouldInvertOrder {
    static final Object A = new Object();
    static final Object B = new Object();
    static int total;

    static void first() throws Exception {
        synchronized (A) {
            synchronized (B) {
                Thread.yield();
            }
            total += 30;
            total += 30;
        }
    }

    static void second() throws Exception {
        synchronized (B) {
            total = 5;
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(CureWouldInvertOrder::first, CureWouldInvertOrder::second);
    }
}
