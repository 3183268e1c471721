// jvm: -Xmx256m
import java.util.ArrayList;
import java.util.List;

public class DroppedBufferKeptAlive {
    public static void main(String[] args) {
        List<byte[]> buffers = new ArrayList<>();
        buffers.add(new byte[150 << 20]);
        buffers.clear();
        buffers.add(new byte[150 << 20]);
        System.out.println(buffers.size());
    }
}
