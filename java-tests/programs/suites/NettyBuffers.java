// Netty's pooled buffers are filled on one event executor, and read and released on another.
// library: io.netty:netty-buffer:4.1.118.Final
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

public class NettyBuffers {
    static long drain(ByteBuf buffer) {
        long sum = 0;
        while (buffer.isReadable()) {
            sum += buffer.readInt();
        }
        buffer.release();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        EventExecutorGroup group = new DefaultEventExecutorGroup(2);
        EventExecutor filling = group.next();
        EventExecutor draining = group.next();
        List<Future<Future<Long>>> sums = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            int length = i;
            sums.add(filling.submit(() -> {
                ByteBuf buffer = PooledByteBufAllocator.DEFAULT.heapBuffer(16);
                for (int value = 0; value < length; value++) {
                    buffer.writeInt(value);
                }
                return draining.submit(() -> drain(buffer));
            }));
        }
        long total = 0;
        for (Future<Future<Long>> sum : sums) {
            total += sum.get().get();
        }
        System.out.println(total);
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    }
}
