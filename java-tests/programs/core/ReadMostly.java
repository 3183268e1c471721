// Threads that only read an object for long stop locking its shadow. The write that ends that must still be ordered
// rightly with their reads, or the data behind the flag would seem to race.
// expect race: ReadMostly.hint

public class ReadMostly {
    volatile boolean ready;
    int data;
    int hint;

    public static void main(String[] args) throws Exception {
        ReadMostly box = new ReadMostly();
        Thread[] readers = new Thread[3];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = new Thread(() -> {
                int early = box.hint;
                while (!box.ready) {
                    Thread.onSpinWait();
                }
                System.out.println(box.data + early * 0);
            });
            readers[i].start();
        }
        pause(200);
        box.data = 7;
        box.hint = 1;
        box.ready = true;
        for (Thread reader : readers) {
            reader.join();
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
