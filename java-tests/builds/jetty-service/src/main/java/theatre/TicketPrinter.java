package theatre;

import java.util.concurrent.atomic.AtomicInteger;

/** Prints in the background. */
final class TicketPrinter {
    private final AtomicInteger printed = new AtomicInteger();

    void print() {
        Thread.startVirtualThread(() -> printed.incrementAndGet());
    }

    int printed() {
        return printed.get();
    }
}
