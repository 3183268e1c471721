package shop;

import dev.racewit.junit.RaceFree;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class FactoryTest {
    int made;

    @RaceFree
    @TestFactory
    Stream<DynamicTest> makes() {
        return Stream.of(DynamicTest.dynamicTest("one", () -> {
            Thread other = new Thread(() -> made++);
            other.start();
            made++;
            other.join();
        }));
    }
}
