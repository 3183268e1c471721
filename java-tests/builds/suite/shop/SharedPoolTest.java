package shop;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test races on a field that is named for it, on workers that any of the others may have started. */
class SharedPoolTest {
    private static final ExecutorService POOL = Executors.newFixedThreadPool(2);

    private int plain;
    private int second;
    private int inner;

    @AfterAll
    static void stop() {
        POOL.shutdown();
    }

    @Test
    void plain() throws Exception {
        meet(() -> plain = 1, () -> plain = 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void second(boolean races) throws Exception {
        meet(() -> second = 1, races ? () -> second = 2 : () -> { });
    }

    @Nested
    class Inside {
        @Test
        void inner() throws Exception {
            meet(() -> inner = 1, () -> inner = 2);
        }
    }

    private static void meet(Runnable task, Runnable own) throws InterruptedException, ExecutionException {
        Future<?> done = POOL.submit(task);
        own.run();
        done.get();
    }
}
