// expect clean
// The poll gets the second put of this element: the first was drained.
import java.util.ArrayList;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

public class QueueReuseAfterDrain {
    static class Job { int input; }
    static final Job job = new Job();
    static final BlockingQueue<Job> queue = new LinkedBlockingQueue<>();
    static { queue.add(job); queue.drainTo(new ArrayList<>()); }
    static void first() { job.input = 1; queue.add(job); }
    static void second() { pause(200); System.out.println(queue.poll().input); }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(QueueReuseAfterDrain::second);
        other.start();
        first();
        other.join();
    }
}
