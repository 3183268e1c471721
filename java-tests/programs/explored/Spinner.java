// The worker reads its flag another number of times in each run.

public class Spinner {
    static volatile boolean open;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (!open) {
                Thread.onSpinWait();
            }
        });
        worker.start();
        Thread.sleep(5);
        open = true;
        worker.join();
    }
}
