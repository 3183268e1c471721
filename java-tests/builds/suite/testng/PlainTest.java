package shop;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class PlainTest {
    private Cart cart;

    @BeforeMethod
    public void fetchCart() {
        cart = new Cart();
    }

    @DataProvider
    public Object[][] atOnce() {
        return new Object[][] {{false}, {true}};
    }

    @Test
    public void startsEmpty() {
        assertEquals(cart.size(), 0);
    }

    @Test(dataProvider = "atOnce", dependsOnMethods = "startsEmpty")
    public void addsFromTwoThreads(boolean atOnce) throws Exception {
        if (atOnce) {
            Customers.serve(cart::add, cart::add);
        } else {
            Customers.serve(cart::add, () -> { });
            cart.add();
        }
        assertEquals(cart.size(), 2);
    }
}
