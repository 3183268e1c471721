// expect clean
// A thread goes on writing its copy of an object that it has handed over, and the other way round.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class CopiesOfHotObjects {
    static class Shape {
        int size;

        void grow() {
            size++;
        }
    }

    static final class Circle extends Shape implements Cloneable {
        Circle copy() throws CloneNotSupportedException {
            return (Circle) clone();
        }
    }

    public static void main(String[] args) throws Exception {
        BlockingQueue<Circle> queue = new ArrayBlockingQueue<>(2);
        Thread grower = new Thread(() -> {
            try {
                for (int i = 0; i < 2; i++) {
                    Circle circle = queue.take();
                    Thread.sleep(100);
                    circle.grow();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        grower.start();
        Circle[] originals = {new Circle(), new Circle()};
        for (int i = 0; i < 12_000; i++) {
            new Shape().grow();
            originals[i % 2].grow();
        }
        Circle[] copies = {originals[0].copy(), originals[1].copy()};
        queue.put(originals[0]);
        queue.put(copies[1]);
        copies[0].grow();
        originals[1].grow();
        grower.join();
    }
}
