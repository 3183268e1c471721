// expect race: CountThenPublish.count
// Only the last of the hot writes gives the value on which the reader goes on to `data`.
public class CountThenPublish {
    static final int ROUNDS = 50_000;
    static int count = -1;
    static int data;

    public static void main(String[] args) throws InterruptedException {
        Thread counter = new Thread(() -> {
            for (int i = 1; i <= ROUNDS; i++) {
                if (i == ROUNDS - 1) {
                    data = 1;
                }
                count = i;
            }
        });
        counter.start();
        Thread.sleep(500);
        if (count == ROUNDS) {
            data = 2;
        }
        counter.join();
    }
}
