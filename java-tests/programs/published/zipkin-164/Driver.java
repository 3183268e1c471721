// jars: io.zipkin.reporter2:zipkin-reporter:2.11.1,io.zipkin.zipkin2:zipkin:2.19.2
// fixed: io.zipkin.reporter2:zipkin-reporter:2.12.0,io.zipkin.zipkin2:zipkin:2.19.2
// bug: The flushing thread tests the closed flag in its loop and again inside flush, where it throws. A close between
//   the two tests kills the thread with IllegalStateException.
// reference: https://github.com/openzipkin/zipkin-reporter-java/issues/164
// finding: BoundedAsyncReporter\.(closed?|flush)
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import zipkin2.Call;
import zipkin2.Span;
import zipkin2.codec.Encoding;
import zipkin2.reporter.AsyncReporter;
import zipkin2.reporter.Sender;

public class Driver {
    static class CountingSender extends Sender {
        final Semaphore sent = new Semaphore(0);

        @Override
        public Encoding encoding() {
            return Encoding.JSON;
        }

        @Override
        public int messageMaxBytes() {
            return 4096;
        }

        @Override
        public int messageSizeInBytes(List<byte[]> spans) {
            return encoding().listSizeInBytes(spans);
        }

        @Override
        public Call<Void> sendSpans(List<byte[]> spans) {
            sent.release(spans.size());
            return Call.create(null);
        }
    }

    static Thread flusher;
    static Throwable failure;

    static Thread newFlusher(Runnable task) {
        flusher = new Thread(task);
        flusher.setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
        return flusher;
    }

    public static void main(String[] args) throws Exception {
        CountingSender sender = new CountingSender();
        AsyncReporter<Span> reporter = AsyncReporter.builder(sender)
                .threadFactory(Driver::newFlusher)
                .messageTimeout(50, TimeUnit.MILLISECONDS)
                .build();
        reporter.report(Span.newBuilder().traceId("a1").id("b2").name("checkout").build());
        sender.sent.acquire();
        reporter.close();
        flusher.join();
        if (failure != null) {
            throw new AssertionError("the flushing thread died", failure);
        }
    }
}
