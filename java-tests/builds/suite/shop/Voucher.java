package shop;

/** Each method is safe, but two customers that check and then redeem can both get it. There is no data race. */
public class Voucher {
    private int redeemed;

    public void use() {
        if (redeemed() == 0) {
            redeem();
        }
    }

    public synchronized int redeemed() {
        return redeemed;
    }

    private synchronized void redeem() {
        redeemed++;
    }
}
