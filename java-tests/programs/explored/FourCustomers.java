// The shop is oversold only if each of three later customers sees the stock as the first one did. Those are three
// reads in three threads, and no one of them leads into code that the run before it had not run.

import java.util.concurrent.atomic.AtomicInteger;

public class FourCustomers {
    static volatile boolean soldOut;

    public static void main(String[] args) throws Exception {
        AtomicInteger[] bought = new AtomicInteger[4];
        Thread[] customers = new Thread[bought.length];
        for (int i = 0; i < customers.length; i++) {
            AtomicInteger own = bought[i] = new AtomicInteger();
            customers[i] = new Thread(() -> {
                own.set(soldOut ? 0 : 1);
                soldOut = true;
            });
            customers[i].start();
        }
        int sold = 0;
        for (int i = 0; i < customers.length; i++) {
            customers[i].join();
            sold += bought[i].get();
        }
        if (sold == customers.length) {
            System.out.println("BUG: everyone bought the last one");
            System.exit(3);
        }
    }
}
