// expect clean
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class CollectToQueue {
    static class Job { int size; }

    public static void main(String[] args) throws Exception {
        BlockingQueue<Job> queue = new LinkedBlockingQueue<>();
        Thread worker = new Thread(() -> {
            try { System.out.println(queue.take().size); } catch (InterruptedException e) { }
        });
        worker.start();
        Job job = new Job();
        job.size = 1;
        Stream.of(job).collect(Collectors.toCollection(() -> queue));
        worker.join();
    }
}
