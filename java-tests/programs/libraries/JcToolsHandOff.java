// Boxes pass through JCTools' lock-free queues, which are built on Unsafe.
// library: org.jctools:jctools-core:4.0.5
// allow race: org.jctools.*
// allow race: java.lang.Object[]
import java.util.List;
import java.util.Queue;
import org.jctools.queues.MpmcArrayQueue;
import org.jctools.queues.MpscLinkedQueue;
import org.jctools.queues.SpscArrayQueue;

public class JcToolsHandOff {
    static class Box {
        int value;
    }

    static int transfer(Queue<Box> queue) throws InterruptedException {
        Thread producer = new Thread(() -> {
            for (int i = 1; i <= 10; i++) {
                Box box = new Box();
                box.value = i;
                while (!queue.offer(box)) {
                    Thread.yield();
                }
            }
        });
        producer.start();
        int sum = 0;
        for (int i = 1; i <= 10; i++) {
            Box box;
            while ((box = queue.poll()) == null) {
                Thread.sleep(1);
            }
            sum += box.value++;
        }
        producer.join();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (Queue<Box> queue : List.<Queue<Box>>of(new SpscArrayQueue<>(4), new MpmcArrayQueue<>(4),
                new MpscLinkedQueue<>())) {
            System.out.println(transfer(queue));
        }
    }
}
