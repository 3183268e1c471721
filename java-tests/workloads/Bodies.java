import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

/** Objects that all threads read in one phase, and that one thread writes in the next. */
public class Bodies {
    static int planted;

    static final class Body {
        double x;
        double y;
        double speedX;
        double speedY;
    }

    public static void main(String[] args) throws InterruptedException {
        Body[] bodies = new Body[600];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body();
            bodies[i].x = i % 25;
            bodies[i].y = i / 25;
        }
        Thread[] workers = new Thread[2];
        CyclicBarrier barrier = new CyclicBarrier(workers.length);
        for (int t = 0; t < workers.length; t++) {
            int id = t;
            workers[t] = new Thread(() -> {
                planted = id + 1;
                try {
                    simulate(bodies, id * 300, id * 300 + 300, barrier);
                } catch (InterruptedException | BrokenBarrierException e) {
                    throw new IllegalStateException(e);
                }
            });
            workers[t].start();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        System.out.println(bodies[7].x);
    }

    static void simulate(Body[] bodies, int from, int to, CyclicBarrier barrier)
            throws InterruptedException, BrokenBarrierException {
        for (int step = 0; step < 100; step++) {
            for (int i = from; i < to; i++) {
                accelerate(bodies[i], bodies);
            }
            barrier.await();
            for (int i = from; i < to; i++) {
                bodies[i].x += bodies[i].speedX;
                bodies[i].y += bodies[i].speedY;
            }
            barrier.await();
        }
    }

    static void accelerate(Body body, Body[] bodies) {
        for (Body other : bodies) {
            double dx = other.x - body.x;
            double dy = other.y - body.y;
            double square = dx * dx + dy * dy + 0.5;
            double pull = 0.001 / (square * Math.sqrt(square));
            body.speedX += dx * pull;
            body.speedY += dy * pull;
        }
    }
}
