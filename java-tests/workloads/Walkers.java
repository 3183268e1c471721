/** Each worker computes in the fields of an object that the main thread made for it. The argument scales the work. */
public class Walkers implements Runnable {
    static int planted;

    private final int steps;
    private long state;
    private int x;
    private int y;
    private int[] visits = new int[256];

    Walkers(long seed, int steps) {
        state = seed;
        this.steps = steps;
    }

    public static void main(String[] args) throws InterruptedException {
        int steps = 1_000_000 * (args.length == 0 ? 10 : Integer.parseInt(args[0]));
        Walkers[] walkers = new Walkers[2];
        Thread[] threads = new Thread[walkers.length];
        for (int t = 0; t < threads.length; t++) {
            walkers[t] = new Walkers(t + 1, steps);
            threads[t] = new Thread(walkers[t]);
            threads[t].start();
        }
        long sum = 0;
        for (int t = 0; t < threads.length; t++) {
            threads[t].join();
            sum += walkers[t].x + walkers[t].y + walkers[t].visits[17];
        }
        System.out.println(sum);
    }

    @Override
    public void run() {
        planted = (int) state;
        for (int step = 0; step < steps; step++) {
            state = state * 6_364_136_223_846_793_005L + 1_442_695_040_888_963_407L;
            int direction = (int) (state >>> 62);
            if (direction < 2) {
                x += 2 * direction - 1;
            } else {
                y += 2 * direction - 5;
            }
            visits[(x & 15) << 4 | y & 15]++;
        }
    }
}
