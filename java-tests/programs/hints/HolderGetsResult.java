// The holder waits for the result of the thread that lacks the lock.

import java.util.concurrent.FutureTask;

public class HolderGetsResult {
    static final Object LOCK = new Object();
    static int total;

    public static void main(String[] args) throws Exception {
        synchronized (LOCK) {
            FutureTask<Integer> task = new FutureTask<>(() -> total = 5);
            new Thread(task).start();
            total = 30;
            task.get();
        }
    }
}
