// Has one race, and then ends in the way that its argument names.
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

public class Ending {
    static int raced;
    static int guarded;

    static synchronized void recurse(int[] depth) {
        guarded++;
        depth[0]++;
        recurse(depth);
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> raced = 1);
        other.start();
        raced = 2;
        other.join();
        switch (args[0]) {
            case "halt" -> {
                awaitAnEpoch();
                Runtime.getRuntime().halt(0);
            }
            case "kill" -> {
                awaitAnEpoch();
                new ProcessBuilder("kill", "-9", Long.toString(ProcessHandle.current().pid())).start().waitFor();
            }
            case "crash" -> {
                awaitAnEpoch();
                Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                instance.getType().getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 0L, 0L);
            }
            case "heap" -> fillHeap();
            case "stack" -> overflowStacks();
            case "long" -> count(1_000_000);
            case "exit" -> System.exit(7);
            default -> count(1);
        }
        System.out.println("done");
    }

    static void awaitAnEpoch() throws InterruptedException {
        Thread.sleep(1500);
    }

    static void fillHeap() {
        List<int[]> hoard = new ArrayList<>();
        try {
            while (true) {
                int[] more = new int[16];
                more[0] = hoard.size();
                hoard.add(more);
            }
        } catch (OutOfMemoryError full) {
            hoard = null;
        }
    }

    static void overflowStacks() throws InterruptedException {
        inTwoThreads(() -> {
            for (int i = 0; i < 10; i++) {
                try {
                    recurse(new int[1]);
                } catch (StackOverflowError expected) {
                    Thread.yield();
                }
            }
        });
    }

    static void count(int times) throws InterruptedException {
        inTwoThreads(() -> {
            for (int i = 0; i < times; i++) {
                synchronized (Ending.class) {
                    guarded = guarded * 31 + i;
                }
            }
        });
    }

    static void inTwoThreads(Runnable work) throws InterruptedException {
        Thread other = new Thread(null, work, "other", 1 << 18);
        other.start();
        work.run();
        other.join();
    }
}
