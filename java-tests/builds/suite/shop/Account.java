package shop;

/** Two transfers in opposite directions can deadlock. */
public class Account {
    private final int number;
    private int balance;

    public Account(int number) {
        this.number = number;
    }

    public void transferTo(Account other) {
        Account first = this;
        Account second = first == this ? other : this;
        synchronized (first) {
            synchronized (second) {
                balance -= number;
                other.balance += number;
            }
        }
    }
}
