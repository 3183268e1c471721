package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class OvenTest {
    @Test
    void getsHot() throws InterruptedException {
        Oven oven = new Oven();
        oven.heat();
        Thread.sleep(300);
        assertTrue(oven.isHot());
    }
}
