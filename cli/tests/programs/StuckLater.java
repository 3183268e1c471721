import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** It races in its first run. In every later one, the other thread blocks before its access. */
public class StuckLater {
    static int count;

    public static void main(String[] args) throws IOException, InterruptedException {
        boolean isFirstRun = new File("ran").createNewFile();
        Thread other = new Thread(() -> {
            while (!isFirstRun) {
                LockSupport.park();
            }
            count = 1;
        });
        other.start();
        count = 2;
        other.join();
    }
}
