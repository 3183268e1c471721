// The order of Set.of decides which thread gets which job, in the replay too.
// expect race: SaltedOrder.done
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

public class SaltedOrder {
    static int done;

    public static void main(String[] args) throws Exception {
        List<Thread> workers = new ArrayList<>();
        for (int job : Set.of(1, 2, 3, 4, 5, 6, 7, 8)) {
            workers.add(new Thread(job == 3 ? () -> done = 1 : () -> { }));
        }
        workers.forEach(Thread::start);
        done = 2;
        for (Thread worker : workers) {
            worker.join();
        }
    }
}
