// expect race: int[]
// The daemon never synchronises again, and is still at work when the JVM ends.
public class DaemonInHotLoop {
    public static void main(String[] args) throws InterruptedException {
        int[] table = new int[1_000];
        table[0] = 1;
        Thread daemon = new Thread(() -> {
            sum(table, 500, 20);
            pause();
            sum(table, 1_000, 1);
            while (true) {
                pause();
            }
        });
        daemon.setDaemon(true);
        daemon.start();
        table[700] = 1;
        Thread.sleep(700);
    }

    static long sum(int[] table, int length, int passes) {
        long sum = 0;
        for (int i = 0; i < length * passes; i++) {
            sum += table[i % length];
        }
        return sum;
    }

    static void pause() {
        for (int i = 0; i < 10_000; i++) {
            Thread.yield();
        }
    }
}
