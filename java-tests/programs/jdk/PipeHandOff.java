// A pipe orders its two ends.
import java.io.PipedInputStream;
import java.io.PipedOutputStream;

public class PipeHandOff {
    static int data;

    public static void main(String[] args) throws Exception {
        PipedOutputStream out = new PipedOutputStream();
        PipedInputStream in = new PipedInputStream(out);
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                out.write(1);
                out.close();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        in.read();
        System.out.println(data);
        giver.join();
    }
}
