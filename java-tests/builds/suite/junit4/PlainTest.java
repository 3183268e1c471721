package shop;

import static org.junit.Assert.assertEquals;

import dev.racewit.junit.RacewitRule;
import org.junit.Rule;
import org.junit.Test;

public class PlainTest {
    @Rule
    public final RacewitRule racewit = new RacewitRule();

    @Test
    public void startsEmpty() {
        assertEquals(0, new Cart().size());
    }

    @Test
    public void addsFromTwoThreads() throws Exception {
        Cart cart = new Cart();
        Customers.serve(cart::add, cart::add);
        assertEquals(2, cart.size());
    }
}
