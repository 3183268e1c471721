// The stack overflows at each point inside the compiled hooks of an access to a shared array. The next access, to a
// field, must not take the array for its object.
// expect race: OverflowInAccess.last

public class OverflowInAccess {
    static final int ROUNDS = 400;
    static int last;

    static final class Box {
        Object first = "first";
        Object second = "second";
    }

    public static void main(String[] args) throws Exception {
        int[] cells = {-1, -1, -1, -1, -1, -1, -1, -1};
        Box box = new Box();
        Thread diver = new Thread(null, () -> {
            int length = 0;
            for (int round = 0; round < 1_000_000; round++) {
                length += read(cells);
            }
            for (int round = 0; round < ROUNDS; round++) {
                dive(cells, round % 20);
                length += box.second.toString().length();
            }
            last = length;
        }, "diver", 200_000);
        diver.start();
        last = 1;
        diver.join();
        System.out.println(cells[0]);
    }

    static int read(int[] cells) {
        return cells[0];
    }

    /** Tries to read the array with room for so many more frames. Gives how many there were. */
    static int dive(int[] cells, int spare) {
        int below = 0;
        try {
            below = dive(cells, spare);
            return below == spare ? below - read(cells) : below + 1;
        } catch (StackOverflowError overflow) {
            return below + 1;
        }
    }
}
