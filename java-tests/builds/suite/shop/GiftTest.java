package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A check-then-act with no data race. */
class GiftTest {
    private final Set<String> redeemed = ConcurrentHashMap.newKeySet();
    private final AtomicInteger paid = new AtomicInteger();

    void redeem() {
        if (!redeemed.contains("gift")) {
            redeemed.add("gift");
            paid.incrementAndGet();
        }
    }

    @Test
    void paysOnce() throws InterruptedException {
        Customers.serve(this::redeem, this::redeem);
        assertEquals(1, paid.get());
    }

    @Test
    void paysWithNoThreads() {
        redeem();
        assertEquals(1, paid.get());
    }
}
