package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** A JUnit 4 test. It passes only where it has all the settings that its build gives it. */
public class OldStatsTest {
    @Test
    public void marksUse() throws InterruptedException {
        assertEquals("EUR", System.getProperty("shop.currency"));
        assertEquals("north", System.getenv("SHOP_REGION"));
        Stats stats = new Stats();
        Customers.serve(stats::markUsed, stats::markUsed);
    }
}
