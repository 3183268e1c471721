package theatre;

import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A service whose requests each get a virtual thread. */
final class BoxOffice extends Handler.Abstract {
    final TicketPrinter printer = new TicketPrinter();
    private final Seats seats = new Seats();
    private final Programme programme = new Programme();

    Server open() throws Exception {
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        ((QueuedThreadPool) server.getThreadPool())
                .setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.setHandler(this);
        server.start();
        return server;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String[] path = Request.getPathInContext(request).split("/");
        Content.Sink.write(response, true, answer(path), callback);
        return true;
    }

    private String answer(String[] path) {
        return switch (path[1]) {
            case "plays" -> programme.page(path[2]);
            case "seats" -> seats.book(path[2], path[3]) ? "booked" : "taken";
            case "tickets" -> {
                printer.print();
                yield "printing";
            }
            default -> "unknown";
        };
    }
}
