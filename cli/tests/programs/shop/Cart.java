package shop;

class Cart {
    private final Stock stock;
    private int total;
    private String label;

    Cart(Stock stock) {
        this.stock = stock;
    }

    void add(int price) {
        synchronized (this) {
            stock.take();
            total += price;
        }
    }

    void discount(int amount) {
        stock.check();
        total -= amount;
    }

    synchronized int total() {
        return total;
    }

    String label() {
        String known = label;
        if (known == null) {
            label = known = "cart";
        }
        return known;
    }
}
