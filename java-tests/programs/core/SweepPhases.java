// Two threads sweep their halves of two arrays, and meet after each round. That orders every access to the arrays, so
// only the field races. A replay must count the sweeps' steps as the recording did, to find the race after them.
// expect race: SweepPhases.last
// expect no nondeterminism

import java.util.concurrent.Phaser;

public class SweepPhases {
    static final int HALF = 9000;
    static final int ROUNDS = 30;
    static int last;

    public static void main(String[] args) throws Exception {
        int[] even = new int[2 * HALF];
        int[] odd = new int[2 * HALF];
        even[HALF] = 1;
        Phaser barrier = new Phaser(2);
        Thread other = new Thread(() -> work(even, odd, HALF, 2 * HALF - 1, barrier));
        other.start();
        work(even, odd, 1, HALF, barrier);
        other.join();
        System.out.println(even[HALF]);
    }

    static void work(int[] even, int[] odd, int start, int end, Phaser barrier) {
        for (int round = 0; round < ROUNDS; round++) {
            spread(round % 2 == 0 ? even : odd, round % 2 == 0 ? odd : even, start, end);
            barrier.arriveAndAwaitAdvance();
        }
        last = 1;
    }

    static void spread(int[] from, int[] to, int start, int end) {
        for (int i = start; i < end; i++) {
            to[i] = from[i - 1] + from[i + 1];
        }
    }
}
