// The worker looks at the argument only if it finds the cache empty, which it does not in the first run.
// args: 1

public class InputAndSchedule {
    static volatile Object cache;

    public static void main(String[] args) throws Exception {
        int key = Integer.parseInt(args[0]);
        Thread worker = new Thread(() -> {
            if (cache == null && key * 7 == 8_641_969) {
                throw new IllegalStateException("no entry for the key");
            }
        });
        worker.start();
        cache = new Object();
        worker.join();
    }
}
