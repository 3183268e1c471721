package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void startsEmpty() {
        assertEquals(0, cart.size());
    }

    @Test
    void addsFromTwoThreads() throws InterruptedException {
        Customers.serve(cart::add, cart::add);
        assertEquals(2, cart.size());
    }
}
