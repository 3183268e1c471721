// expect race: long[]
// expect race: short[]
// A hot loop with a branch goes over arrays that only its thread has touched. Others then want one element of each.
public class ScatteredMiddle {
    static final int SIZE = 50_000;

    static Thread later(Runnable work) {
        Thread thread = new Thread(() -> {
            try {
                Thread.sleep(500);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            work.run();
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        long[] written = new long[SIZE];
        short[] read = new short[SIZE];
        int[] missed = new int[SIZE];
        int wanted = 30_001 * 7 % SIZE;
        Thread[] others = {
            later(() -> Long.signum(written[wanted])),
            later(() -> read[wanted] = 1),
            later(() -> Integer.signum(missed[30_000 * 7 % SIZE])),
        };
        for (int i = 0; i < SIZE; i++) {
            int at = i * 7 % SIZE;
            if (i % 3 != 0) {
                written[at] = 1 + i + read[at];
                missed[at] = i;
            }
        }
        for (Thread other : others) {
            other.join();
        }
    }
}
