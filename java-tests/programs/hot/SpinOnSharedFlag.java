// expect race: SpinOnSharedFlag.ready
// The loop is hot and its object is shared. It ends on a write, which orders the read of `data`.
public class SpinOnSharedFlag {
    boolean ready;
    int data;
    long spins;

    public static void main(String[] args) throws InterruptedException {
        SpinOnSharedFlag shared = new SpinOnSharedFlag();
        shared.spins = 1;
        Thread reader = new Thread(() -> {
            while (!shared.ready) {
                shared.spins++;
                Thread.yield();
            }
            System.out.println(shared.data);
        });
        reader.start();
        Thread.sleep(200);
        shared.data = 1;
        shared.ready = true;
        reader.join();
    }
}
