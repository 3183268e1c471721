// The second check can come before the withdrawal, and see the whole balance.

public class LateWithdrawal {
    static final Object LOCK = new Object();
    static int balance = 100;

    static void first() throws Exception {
        synchronized (LOCK) {
            balance = 20;
        }
    }

    static void second() throws Exception {
        synchronized (LOCK) {
            System.out.println(balance);
        }
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(LateWithdrawal::first, LateWithdrawal::second);
    }
}
