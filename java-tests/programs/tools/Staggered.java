/** Runs tasks in a thread each, far enough apart that they keep their order with nothing to synchronise them. */
public final class Staggered {
    private static final int GAP_MILLIS = 250;

    /** What one thread does. */
    public interface Task {
        void run() throws Exception;
    }

    private Staggered() { }

    public static void run(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            Task task = tasks[i];
            int delay = i * GAP_MILLIS;
            threads[i] = new Thread(() -> {
                try {
                    Thread.sleep(delay);
                    task.run();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
