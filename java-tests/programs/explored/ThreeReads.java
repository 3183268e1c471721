// Main closes three gates, and its worker is too slow to find any of them open. It looks at the second only if it has
// passed the first, and at the third only if it has passed the second. All accesses are volatile, so nothing races.

public class ThreeReads {
    static volatile boolean first;
    static volatile boolean second;
    static volatile boolean third;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            if (dawdle() && !first && dawdle() && !second && dawdle() && !third) {
                throw new IllegalStateException("slipped through all three gates");
            }
        });
        worker.start();
        first = true;
        second = true;
        third = true;
        worker.join();
    }

    static boolean dawdle() {
        try {
            Thread.sleep(50);
            return true;
        } catch (InterruptedException interrupted) {
            return false;
        }
    }
}
