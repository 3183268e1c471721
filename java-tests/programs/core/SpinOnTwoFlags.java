// A spin loop reads two flags and counts in an object of its own. Only the write after it races.
// expect race: SpinOnTwoFlags.late
public class SpinOnTwoFlags {
    static class Tally {
        long spins;
    }

    static volatile boolean ready;
    static volatile boolean cancelled;
    static int early;
    static int late;

    public static void main(String[] args) throws InterruptedException {
        Tally tally = new Tally();
        Thread spinner = new Thread(() -> {
            while (!ready && !cancelled) {
                tally.spins++;
            }
            late = early;
        });
        spinner.start();
        Thread.sleep(100);
        early = 1;
        ready = true;
        late = 2;
        spinner.join();
        System.out.println(tally.spins >= 0);
    }
}
