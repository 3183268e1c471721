// Three threads take three locks in a ring.

public class ThreeLocks {
    static final Object A = new Object();
    static final Object B = new Object();
    static final Object C = new Object();

    static void third() {
        synchronized (C) {
            synchronized (A) {
                Thread.yield();
            }
        }
    }

    static void first() throws Exception {
        synchronized (A) {
            synchronized (B) {
                Thread.yield();
            }
        }
    }

    static void second() throws Exception {
        synchronized (B) {
            synchronized (C) {
                Thread.yield();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(ThreeLocks::first, ThreeLocks::second, ThreeLocks::third);
    }
}
