// A socket orders its two ends.
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

public class SocketHandOff {
    static int data;

    public static void main(String[] args) throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket accepted = server.accept();
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                client.getOutputStream().write(1);
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        accepted.getInputStream().read();
        System.out.println(data);
        giver.join();
    }
}
