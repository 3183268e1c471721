package shop;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;

class ReceiptTest {
    @Test
    void printsForEachCustomer() throws InterruptedException {
        Runnable printer = mock(Runnable.class);
        Customers.serve(printer, printer);
        verify(printer, times(2)).run();
    }
}
