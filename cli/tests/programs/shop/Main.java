package shop;

/** Passes, since its threads keep out of each other's way. Other schedules lose an update, or deadlock. */
public class Main {
    public static void main(String[] args) throws InterruptedException {
        Stock stock = new Stock();
        Cart cart = new Cart(stock);
        Thread promoter = new Thread(() -> promote(cart), "promoter");
        Thread restocker = new Thread(() -> restock(stock, cart), "restocker");
        promoter.start();
        restocker.start();
        cart.add(30);
        cart.label();
        Stats.visits++;
        promoter.join();
        restocker.join();
        if (cart.total() != 25) {
            throw new IllegalStateException("the total is " + cart.total());
        }
        System.out.println("paid");
    }

    private static void promote(Cart cart) {
        pause(200);
        cart.discount(5);
        cart.label();
        Stats.visits++;
    }

    private static void restock(Stock stock, Cart cart) {
        pause(400);
        stock.recount(cart);
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
