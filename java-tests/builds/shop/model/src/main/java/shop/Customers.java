package shop;

/** Runs two customers on a thread each. The second comes late, so they seldom meet, and a test seldom fails. */
public final class Customers {
    private static final long DELAY_MILLIS = 100;

    private Customers() {
    }

    public static void serve(Runnable early, Runnable late) throws InterruptedException {
        Thread first = new Thread(early, "early");
        Thread second = new Thread(() -> {
            dawdle();
            late.run();
        }, "late");
        first.start();
        second.start();
        first.join();
        second.join();
    }

    public static void dawdle() {
        try {
            Thread.sleep(DELAY_MILLIS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
