// Main gives a worker so many milliseconds, by a sleep or by a timed wait, and fails if that was not enough.
public class Patient {
    static final Object LOCK = new Object();
    static boolean done;

    public static void main(String[] args) throws Exception {
        long millis = Long.parseLong(args[1]);
        new Thread(() -> {
            synchronized (LOCK) {
                done = true;
                LOCK.notifyAll();
            }
        }).start();
        Thread.sleep(args[0].equals("sleep") ? millis : 100);
        synchronized (LOCK) {
            if (!done && args[0].equals("wait")) {
                LOCK.wait(millis);
            }
            if (!done) {
                throw new AssertionError("not done");
            }
        }
    }
}
