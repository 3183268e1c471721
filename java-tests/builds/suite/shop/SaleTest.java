package shop;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The last test has a race only once the first has run. Only the runner's thread sees what links them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SaleTest {
    private static boolean isOn;
    private int sold;

    @Test
    @Order(1)
    void begins() {
        isOn = true;
    }

    @Test
    @Order(2)
    void sellsToOne() {
        sold++;
    }

    @Test
    @Order(3)
    void sellsToTwo() throws InterruptedException {
        if (isOn) {
            Customers.serve(() -> sold = 1, () -> sold = 2);
        }
    }
}
