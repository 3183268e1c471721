package shop;

class Stock {
    private int items = 10;

    synchronized void take() {
        items--;
    }

    synchronized void check() {
        assert items > 0;
    }

    synchronized void recount(Cart cart) {
        cart.total();
    }
}
