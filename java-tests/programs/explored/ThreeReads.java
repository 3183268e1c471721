// Main closes three gates before its worker looks at any. The worker reads the second gate only if it found the first
// one open, and the third only if it found the second open. All accesses are volatile, so nothing races.

public class ThreeReads {
    static volatile boolean first;
    static volatile boolean second;
    static volatile boolean third;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            if (!first && second && !third) {
                throw new IllegalStateException("slipped through all three gates");
            }
        });
        worker.start();
        first = true;
        second = true;
        third = true;
        worker.join();
    }
}
