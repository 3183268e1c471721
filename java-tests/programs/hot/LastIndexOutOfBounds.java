// expect race: LastIndexOutOfBounds.seen
// The last hot access to an array throws, and then a second thread comes.
public class LastIndexOutOfBounds {
    static int seen;

    static int at(int[] numbers, int index) {
        try {
            return numbers[index];
        } catch (ArrayIndexOutOfBoundsException outside) {
            return 0;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int[] numbers = new int[10];
        for (int i = 0; i < 6_000; i++) {
            at(numbers, i % 10);
        }
        at(numbers, -22);
        Thread other = new Thread(() -> seen = 1 + numbers[3]);
        other.start();
        seen = 2;
        other.join();
    }
}
