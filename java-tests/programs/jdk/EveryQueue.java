// Each kind of blocking queue orders its elements.
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;

public class EveryQueue {
    static class Box implements Comparable<Box> {
        int value;

        @Override
        public int compareTo(Box other) {
            return 0;
        }
    }

    public static void main(String[] args) throws Exception {
        List<BlockingQueue<Box>> queues = List.of(new SynchronousQueue<>(), new PriorityBlockingQueue<>(),
                new LinkedTransferQueue<>(), new LinkedBlockingDeque<>());
        ExecutorService pool = Executors.newCachedThreadPool();
        for (BlockingQueue<Box> queue : queues) {
            pool.submit(() -> {
                Box box = new Box();
                box.value = 1;
                queue.put(box);
                return null;
            });
            System.out.println(queue.take().value);
        }
        pool.shutdown();
    }
}
