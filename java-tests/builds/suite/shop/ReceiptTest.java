package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** It passes unless the printer is slow. No read varies, so it takes a hold to show that. */
class ReceiptTest {
    private final ReentrantLock paper = new ReentrantLock();

    void print() {
        paper.lock();
        paper.unlock();
    }

    @Test
    void leavesThePrinterFree() throws InterruptedException {
        var printer = Executors.newSingleThreadExecutor();
        printer.execute(this::print);
        printer.shutdown();
        Thread.sleep(150);
        assertEquals(false, paper.isLocked());
    }
}
