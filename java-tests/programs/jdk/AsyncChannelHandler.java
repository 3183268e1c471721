// expect clean
// A completion handler runs after the call that was given it.
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CountDownLatch;

public class AsyncChannelHandler {
    static class Session { int id; }

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        var server = AsynchronousServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
        Session session = new Session();
        session.id = 1;
        server.accept(session, new CompletionHandler<AsynchronousSocketChannel, Session>() {
            @Override public void completed(AsynchronousSocketChannel channel, Session it) {
                System.out.println(it.id);
                done.countDown();
            }
            @Override public void failed(Throwable failure, Session it) { done.countDown(); }
        });
        SocketChannel.open().connect(server.getLocalAddress());
        done.await();
    }
}
