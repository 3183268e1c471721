// The order in which the threads start is the bad one, so the first run of `explore` already fails in a worker.
public class FirstOrderFails {
    static final Object guard = new Object();
    static int stock = 1;

    public static void main(String[] args) throws Exception {
        Thread buyer = new Thread(() -> { synchronized (guard) { stock--; } });
        Thread auditor = new Thread(() -> {
            synchronized (guard) { if (stock == 0) throw new IllegalStateException("sold out"); }
        });
        buyer.start();
        auditor.start();
        buyer.join();
        auditor.join();
    }
}
