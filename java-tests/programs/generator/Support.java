import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.BaseStream;

/** What the generated cases call. */
final class Support {
    static final Function<Object, Object> FUNCTION = any -> "t";
    static final BiFunction<Object, Object, Object> BI_FUNCTION = (any, other) -> "t";

    private Support() {
    }

    interface Part {
        void run() throws Exception;
    }

    /** Runs each part on a thread of its own, the last first. */
    static void run(Part... parts) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Part part : parts) {
            threads.add(0, new Thread(() -> {
                try {
                    part.run();
                } catch (Exception failure) {
                    failure.printStackTrace();
                    Runtime.getRuntime().halt(1);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void until(Callable<Boolean> holds) throws Exception {
        while (!holds.call()) {
            Thread.sleep(1);
        }
    }

    static void untilOther(String before, Callable<Object> question) throws Exception {
        until(() -> !answer(question).equals(before));
    }

    /** What a call shows of its object, in words that are the same in every JVM. */
    static String answer(Callable<Object> question) {
        try {
            Object result = question.call();
            if (result instanceof BaseStream<?, ?> stream) {
                result = stream.iterator().hasNext();
            } else if (result instanceof Iterator<?> iterator) {
                result = iterator.hasNext() ? iterator.next() : null;
            } else if (result instanceof Enumeration<?> enumeration) {
                result = enumeration.hasMoreElements();
            } else if (result instanceof Spliterator<?> spliterator) {
                result = spliterator.tryAdvance(any -> { });
            }
            return result instanceof Object[] array ? Arrays.toString(array) : String.valueOf(result);
        } catch (Exception refusal) {
            return "refused";
        }
    }

    static Path file() throws IOException {
        return Files.createTempFile(Path.of("."), "link", "");
    }

    static final class Pipe {
        final PipedInputStream in = new PipedInputStream();
        final PipedOutputStream out;

        Pipe() throws IOException {
            out = new PipedOutputStream(in);
        }
    }

    static final class Connection {
        final Socket near;
        final Socket far;

        Connection() throws IOException {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                near = new Socket(server.getInetAddress(), server.getLocalPort());
                far = server.accept();
            }
        }
    }
}
