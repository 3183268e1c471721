package shop;

import dev.racewit.junit.RaceFree;
import org.junit.jupiter.api.Test;

/** Its races are all accepted: one by an annotation, and one in accepted.txt. */
@RaceFree
class StatsTest {
    @Test
    void countsVisits() throws InterruptedException {
        Stats stats = new Stats();
        Customers.serve(() -> stats.visit("home"), () -> stats.visit("cart"));
    }
}
