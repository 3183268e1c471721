// The repeated critical sections call for a sketch, but the race needs two later ones in the other order. No sketch
// can show that, so the whole trace must be read after all.
// expect race: RepeatedThenReversed.data

public class RepeatedThenReversed {
    static final int ROUNDS = 40_000;
    static final Object TALLY = new Object();
    static final Object GATE = new Object();
    static int count;
    static int data;

    public static void main(String[] args) throws Exception {
        Thread one = new Thread(RepeatedThenReversed::work);
        Thread other = new Thread(RepeatedThenReversed::work);
        one.start();
        other.start();
        one.join();
        other.join();
        Thread late = new Thread(() -> {
            pause();
            synchronized (GATE) {
                Thread.onSpinWait();
            }
            data = 2;
        });
        late.start();
        synchronized (GATE) {
            data = 1;
        }
        late.join();
        System.out.println(count);
    }

    static void work() {
        for (int round = 0; round < ROUNDS; round++) {
            synchronized (TALLY) {
                count++;
            }
        }
    }

    static void pause() {
        try {
            Thread.sleep(200);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
