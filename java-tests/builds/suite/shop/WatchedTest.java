package shop;

import dev.racewit.junit.RaceFree;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two of these have the same race. Each must fail by itself, and the one between them must pass. */
@RaceFree
@TestMethodOrder(MethodOrderer.MethodName.class)
class WatchedTest {
    private final Cart cart = new Cart();

    @Test
    void addsAtOnce() throws InterruptedException {
        Customers.serve(cart::add, cart::add);
    }

    @Test
    void addsInTurn() throws InterruptedException {
        Customers.serve(cart::add, () -> { });
        Customers.serve(cart::add, () -> { });
    }

    @Test
    void addsTogetherAgain() throws InterruptedException {
        Customers.serve(cart::add, cart::add);
    }
}
