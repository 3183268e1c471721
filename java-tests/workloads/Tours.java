import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Branch and bound: workers search for the shortest tour, with a table in static fields and a bound under a lock. */
public class Tours {
    static int planted;
    static int towns = 15;
    static int[][] distances;
    static int shortest = Integer.MAX_VALUE;

    private final boolean[] visited = new boolean[towns];
    private int bound;

    public static void main(String[] args) throws InterruptedException {
        Random random = new Random(3);
        distances = new int[towns][towns];
        for (int from = 0; from < towns; from++) {
            for (int to = 0; to < from; to++) {
                distances[from][to] = 20 + random.nextInt(100);
                distances[to][from] = distances[from][to];
            }
        }
        AtomicInteger next = new AtomicInteger(1);
        Thread[] workers = new Thread[3];
        for (int t = 0; t < workers.length; t++) {
            int id = t;
            workers[t] = new Thread(() -> {
                planted = id + 1;
                for (int second = next.getAndIncrement(); second < towns; second = next.getAndIncrement()) {
                    new Tours().search(second);
                }
            });
            workers[t].start();
        }
        for (Thread worker : workers) {
            worker.join();
        }
        System.out.println(shortest);
    }

    static synchronized int offer(int length) {
        shortest = Math.min(shortest, length);
        return shortest;
    }

    void search(int second) {
        bound = offer(Integer.MAX_VALUE);
        visited[0] = true;
        extend(second, 2, distances[0][second]);
    }

    private void extend(int town, int count, int length) {
        if (count == towns && length + distances[town][0] < bound) {
            bound = offer(length + distances[town][0]);
        }
        visited[town] = true;
        for (int to = 1; to < towns; to++) {
            if (!visited[to] && length + distances[town][to] + 18 * (towns - count) < bound) {
                extend(to, count + 1, length + distances[town][to]);
            }
        }
        visited[town] = false;
    }
}
