// A JUnit test whose own assertion fails for one marked value, and whose race lies outside that value's range.
// library: org.junit.platform:junit-platform-console-standalone:1.11.4

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.racewit.Explore;
import org.junit.jupiter.api.Test;
import org.junit.platform.console.ConsoleLauncher;

public class MarkedTest {
    int count;

    @Test
    void holdsForEverySize() throws Exception {
        int size = Explore.anyInt("size", 2, 1, 1000);
        Thread worker = new Thread(() -> count++);
        worker.start();
        if (size <= 1000) {
            worker.join();
        }
        count++;
        assertTrue(size * size != 522_729, "the size is unlucky");
    }

    public static void main(String[] args) {
        ConsoleLauncher.main("execute", "--disable-banner", "-e", "junit-jupiter", "-c", "MarkedTest");
    }
}
