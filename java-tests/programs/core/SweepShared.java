// Two threads take turns to sweep each other's array. Only the last sweep is not kept apart from a read: the rounds
// before it give no race, and their values must replay.
// expect race: long[]

import java.util.concurrent.Semaphore;

public class SweepShared {
    static final int SIZE = 64;
    static final int ROUNDS = 100;

    public static void main(String[] args) throws Exception {
        int[] ping = new int[SIZE];
        int[] pong = new int[SIZE];
        long[] totals = new long[SIZE];
        Semaphore mine = new Semaphore(0);
        Semaphore yours = new Semaphore(0);
        Thread other = new Thread(() -> {
            for (int round = 0; round < ROUNDS; round++) {
                yours.acquireUninterruptibly();
                step(pong, ping);
                widen(ping, totals);
                mine.release();
            }
            widen(ping, totals);
        });
        other.start();
        long seen = 0;
        for (int round = 0; round < ROUNDS; round++) {
            step(ping, pong);
            seen += totals[round % SIZE];
            yours.release();
            mine.acquireUninterruptibly();
        }
        pause(200);
        long late = totals[SIZE / 2];
        other.join();
        System.out.println(seen + " " + (late > 0));
    }

    static void step(int[] from, int[] to) {
        for (int i = 1; i < SIZE - 1; i++) {
            to[i] = (from[i - 1] + from[i + 1]) / 2 + i;
        }
    }

    static void widen(int[] from, long[] to) {
        for (int i = 0; i < SIZE; i++) {
            to[i] = from[i];
        }
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
