// Stock, as a JUnit test.
// library: org.junit.jupiter:junit-jupiter:5.11.4
// library: org.junit.platform:junit-platform-launcher:1.11.4
import org.junit.jupiter.api.Test;

public class StockTest {
    @Test
    void keepsCount() throws InterruptedException {
        Stock.main(new String[0]);
    }

    public static void main(String[] args) {
        Launch.testsOf("", "StockTest");
    }
}
