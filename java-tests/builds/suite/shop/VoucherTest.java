package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class VoucherTest {
    @Test
    void isRedeemedOnce() throws InterruptedException {
        Voucher voucher = new Voucher();
        Customers.serve(voucher::use, voucher::use);
        assertEquals(1, voucher.redeemed());
    }
}
