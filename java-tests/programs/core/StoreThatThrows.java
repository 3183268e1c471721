// A store that throws writes nothing, though its record was begun, so it does not race with the other thread's reads.
// expect race: StoreThatThrows.last

public class StoreThatThrows {
    static final int ROUNDS = 200;
    static final Object[] CELLS = new String[1];
    static int last;

    public static void main(String[] args) throws Exception {
        Thread sharer = new Thread(() -> store("first"));
        store("none");
        sharer.start();
        sharer.join();
        for (int round = 0; round < ROUNDS; round++) {
            store("later");
        }
        Thread reader = new Thread(() -> {
            int length = 0;
            for (int round = 0; round < ROUNDS; round++) {
                length += CELLS[0].toString().length();
            }
            last = length;
        });
        reader.start();
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            refused += store(round) ? 0 : 1;
        }
        last = refused;
        reader.join();
        System.out.println(refused + " " + CELLS[0]);
    }

    static boolean store(Object value) {
        try {
            CELLS[0] = value;
            return true;
        } catch (ArrayStoreException refused) {
            return false;
        }
    }
}
