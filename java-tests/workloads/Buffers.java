import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Buffers go round between a thread that fills them and one that counts their runs of like bytes. */
public class Buffers {
    static final int ROUNDS = 1_500;
    static int planted;

    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<byte[]> empty = new LinkedBlockingQueue<>();
        BlockingQueue<byte[]> full = new LinkedBlockingQueue<>();
        for (int i = 0; i < 4; i++) {
            empty.put(new byte[16_384]);
        }
        Thread filler = new Thread(() -> {
            planted = 1;
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    full.put(fill(empty.take(), round));
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        filler.start();
        planted = 2;
        long runs = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] buffer = full.take();
            runs += runs(buffer);
            empty.put(buffer);
        }
        filler.join();
        System.out.println(runs);
    }

    static byte[] fill(byte[] buffer, int seed) {
        int state = seed;
        for (int i = 0; i < buffer.length; i++) {
            state = state * 1_664_525 + 1_013_904_223;
            buffer[i] = (byte) (state >>> 30);
        }
        return buffer;
    }

    static int runs(byte[] buffer) {
        int runs = 0;
        for (int at = 0; at < buffer.length; runs++) {
            byte first = buffer[at++];
            while (at < buffer.length && buffer[at] == first) {
                at++;
            }
        }
        return runs;
    }
}
