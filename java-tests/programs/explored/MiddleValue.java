// The reader fails on only one of the five values that it can see.

public class MiddleValue {
    static volatile int phase;

    public static void main(String[] args) throws Exception {
        Thread reader = new Thread(() -> {
            if (phase == 2) {
                throw new AssertionError("saw phase 2");
            }
        });
        reader.start();
        for (int i = 1; i <= 4; i++) {
            phase = i;
        }
        reader.join();
    }
}
