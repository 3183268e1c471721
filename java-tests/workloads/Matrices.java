import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A pool multiplies matrices that the main thread has filled, a band of rows for each task. */
public class Matrices {
    static final int SIZE = 400;
    static int planted;

    public static void main(String[] args) throws InterruptedException {
        Thread bystander = new Thread(() -> planted = 1);
        bystander.start();
        planted = 2;
        double[][] factor = new double[SIZE][SIZE];
        for (int row = 0; row < SIZE; row++) {
            for (int column = 0; column < SIZE; column++) {
                factor[row][column] = (row * column % 7) / 1000.0;
            }
        }
        ExecutorService pool = Executors.newFixedThreadPool(3);
        double[][] power = factor;
        for (int round = 0; round < 6; round++) {
            power = multiply(power, factor, pool);
        }
        pool.shutdown();
        bystander.join();
        System.out.println(power[5][9]);
    }

    static double[][] multiply(double[][] left, double[][] right, ExecutorService pool) throws InterruptedException {
        double[][] product = new double[SIZE][SIZE];
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int band = 0; band < SIZE; band += 50) {
            int first = band;
            tasks.add(() -> {
                for (int row = first; row < first + 50; row++) {
                    addRow(left[row], right, product[row]);
                }
                return null;
            });
        }
        pool.invokeAll(tasks);
        return product;
    }

    static void addRow(double[] weights, double[][] rows, double[] sum) {
        for (int k = 0; k < SIZE; k++) {
            double weight = weights[k];
            double[] row = rows[k];
            for (int column = 0; column < SIZE; column++) {
                sum[column] += weight * row[column];
            }
        }
    }
}
