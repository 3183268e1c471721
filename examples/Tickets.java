/** Two customers want the last ticket. The second one comes later, so the bug all but never shows. */
public class Tickets {
    private int left = 1;

    void buy(String customer) {
        if (left > 0) {
            left = 0;
            System.out.println(customer + " gets the last ticket");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Tickets tickets = new Tickets();
        Thread early = new Thread(() -> tickets.buy("Ada"), "early");
        early.start();
        Thread.sleep(100);
        tickets.buy("Bob");
        early.join();
    }
}
