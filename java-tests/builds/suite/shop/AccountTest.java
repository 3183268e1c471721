package shop;

import org.junit.jupiter.api.Test;

class AccountTest {
    @Test
    void transfersBothWays() throws InterruptedException {
        Account one = new Account(1);
        Account two = new Account(2);
        Customers.serve(() -> one.transferTo(two), () -> two.transferTo(one));
    }
}
