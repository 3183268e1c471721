// The holder joins the thread that lacks the lock.

public class HolderJoins {
    static final Object LOCK = new Object();
    static int total;

    public static void main(String[] args) throws Exception {
        synchronized (LOCK) {
            Thread helper = new Thread(() -> total = 5);
            helper.start();
            total = 30;
            helper.join();
        }
    }
}
