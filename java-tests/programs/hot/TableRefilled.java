// expect race: int[]
// A table is filled, read for long, filled again, and read for long again. Only its third filling does not wait.
import java.util.concurrent.Semaphore;

public class TableRefilled {
    static volatile int total;

    static void fill(int[] table, int start) {
        for (int i = 0; i < table.length; i++) {
            table[i] = start + i;
        }
    }

    static void read(int[] table, int from, int times) {
        for (int i = 0; i < times; i++) {
            total = table[(from + 7 * i) % table.length];
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int[] table = new int[200];
        Semaphore filled = new Semaphore(0);
        Semaphore used = new Semaphore(0);
        Thread reader = new Thread(() -> {
            for (int round = 0; round < 2; round++) {
                filled.acquireUninterruptibly();
                read(table, 0, 15_000);
                used.release();
            }
            read(table, 150, 1);
        });
        reader.start();
        for (int round = 0; round < 3; round++) {
            for (int pass = 0; pass < 30; pass++) {
                fill(table, 1_000 * round + pass);
            }
            filled.release();
            used.acquire(round < 2 ? 1 : 0);
            Thread.sleep(round == 1 ? 200 : 0);
        }
        reader.join();
    }
}
