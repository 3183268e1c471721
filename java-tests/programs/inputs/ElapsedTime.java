// The lock is skipped only if less time passes than a sleep takes, which no clock can be made to show.
// expect no race

public class ElapsedTime {
    static int count;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> count++);
        worker.start();
        long began = System.nanoTime();
        Thread.sleep(20);
        if (System.nanoTime() - began >= 10_000_000) {
            worker.join();
        }
        count++;
    }
}
