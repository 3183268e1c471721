package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class FlakyTest {
    @Test
    void sends() throws InterruptedException {
        CountDownLatch sent = new CountDownLatch(1);
        long delay = new File("slow").exists() ? 2 : 0;
        new Thread(() -> {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(delay));
            sent.countDown();
        }).start();
        assertTrue(sent.await(1500, TimeUnit.MILLISECONDS), "nothing was sent");
    }

    @Test
    void failsWithNoThreads() {
        assertEquals(false, new File("slow").exists());
    }
}
