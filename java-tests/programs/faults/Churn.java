// Keeps making objects, threads and class loaders for so many "seconds" or "rounds". Prints its memory after a quarter
// of that and at the end, and then how many of them were not collected.
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

public class Churn {
    public static class Job implements Runnable {
        static final Runnable TASK = () -> { };
        static int runs;
        int[] work = new int[8];

        @Override
        public synchronized void run() {
            synchronized (TASK) {
                work[runs++ % work.length]++;
            }
        }
    }

    static void round(List<WeakReference<Object>> made) throws Exception {
        URL[] path = {Churn.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Class<?> type = loader.loadClass("Churn$Job");
            for (int i = 0; i < 200; i++) {
                Runnable job = (Runnable) type.getConstructor().newInstance();
                job.run();
                if (i % 50 == 0) {
                    Thread thread = new Thread(job);
                    thread.start();
                    thread.join();
                    List.of(job, thread, loader).forEach(object -> made.add(new WeakReference<>(object)));
                }
            }
        }
    }

    static long residentKilobytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    public static void main(String[] args) throws Exception {
        List<WeakReference<Object>> made = new ArrayList<>();
        long began = System.nanoTime();
        long rounds = 0;
        boolean isTimed = args[1].equals("seconds");
        for (long end : new long[] {Long.parseLong(args[0]) / 4, Long.parseLong(args[0])}) {
            while ((isTimed ? TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) : rounds) < end) {
                for (int i = 0; i < 50; i++) {
                    round(made);
                    rounds++;
                }
                System.gc();
                made.removeIf(reference -> reference.get() == null);
            }
            System.out.println(residentKilobytes());
        }
        System.gc();
        System.out.println(made.stream().filter(reference -> reference.get() != null).count());
    }
}
