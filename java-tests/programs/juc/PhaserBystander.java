// The race needs the closer to arrive at the phaser, and then to go no further.
// expect race: PhaserBystander.value

import java.util.concurrent.Phaser;

public class PhaserBystander {
    static volatile boolean closed;
    static int value;

    public static void main(String[] args) throws Exception {
        Phaser phaser = new Phaser(2);
        long deadline = System.nanoTime() + 600_000_000;
        Thread early = new Thread(() -> value = 1);
        Thread closer = new Thread(() -> {
            phaser.arriveAndAwaitAdvance();
            while (System.nanoTime() < deadline) {
                Thread.yield();
            }
            closed = true;
        });
        early.start();
        closer.start();
        phaser.arriveAndAwaitAdvance();
        Thread.sleep(100);
        if (!closed) {
            value = 2;
        }
        early.join();
        closer.join();
        System.out.println(closed);
    }
}
