// A small program that is correct under every schedule, for measuring how fast a search runs.
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

public class Stock {
    private final Queue<String> shelf = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private int moves;

    private synchronized void move() {
        moves++;
    }

    private void turnOver() {
        for (int i = 0; i < 3; i++) {
            shelf.add("item");
            count.incrementAndGet();
            move();
            shelf.poll();
            count.decrementAndGet();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Stock stock = new Stock();
        Thread first = new Thread(stock::turnOver);
        Thread second = new Thread(stock::turnOver);
        first.start();
        second.start();
        first.join();
        second.join();
        if (stock.count.get() != 0 || stock.moves != 6) {
            throw new AssertionError("the count is off");
        }
    }
}
