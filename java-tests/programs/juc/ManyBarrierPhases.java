// expect clean
// Each thread reads what its neighbour wrote in the phase before.
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class ManyBarrierPhases {
    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[4];
        int[][] cells = new int[2][threads.length];
        CyclicBarrier barrier = new CyclicBarrier(threads.length);
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                try {
                    for (int phase = 0; phase < 200; phase++) {
                        cells[1 - phase % 2][id] = cells[phase % 2][(id + 1) % 4] + 1;
                        barrier.await();
                    }
                } catch (InterruptedException | BrokenBarrierException e) {
                    throw new IllegalStateException(e);
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(cells[0][0]);
    }
}
