package theatre;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BoxOfficeTest {
    private static BoxOffice office;
    private static Server server;

    @BeforeAll
    static void open() throws Exception {
        office = new BoxOffice();
        server = office.open();
    }

    @AfterAll
    static void close() throws Exception {
        server.stop();
    }

    @Test
    void aSeatThatIsTakenStaysSo() throws Exception {
        assertEquals("booked", get("seats/A1/ann"));
        assertEquals("taken", get("seats/A1/bob"));
    }

    @Test
    void oneOfTwoGuestsGetsTheSeat() throws Exception {
        assertEquals(List.of("booked", "taken"), both("seats/B2/ann", "seats/B2/bob"));
    }

    @Test
    void showsTwoPlaysAtOnce() throws Exception {
        assertEquals(List.of("FAUST", "HAMLET"), both("plays/faust", "plays/hamlet"));
    }

    @Test
    void printsTheTicket() throws Exception {
        int before = office.printer.printed();
        get("tickets");
        Thread.sleep(200);
        assertEquals(before + 1, office.printer.printed());
    }

    private static List<String> both(String first, String second) throws Exception {
        try (ExecutorService guests = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> one = guests.submit(() -> get(first));
            Future<String> other = guests.submit(() -> get(second));
            return Stream.of(one.get(), other.get()).sorted().toList();
        }
    }

    private static String get(String path) throws IOException {
        try (InputStream in = server.getURI().resolve(path).toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
