// Boxes pass between threads through Guava's loading cache and its futures.
// library: com.google.guava:guava:33.4.0-jre
// allow race: com.google.*
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;

public class GuavaHandOff {
    static class Box {
        int value;
    }

    static Box box(int value) {
        Box box = new Box();
        box.value = value;
        return box;
    }

    public static void main(String[] args) throws Exception {
        LoadingCache<Integer,
                Box> cache = CacheBuilder.newBuilder().maximumSize(10).build(CacheLoader.from(key -> box(key)));
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));
        List<ListenableFuture<Box>> results = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            int key = i % 2 + 1;
            ListenableFuture<Box> loaded = pool.submit(() -> box(cache.get(key).value));
            results.add(Futures.transform(loaded, box -> box(++box.value), pool));
        }
        System.out.println(Futures.allAsList(results).get().stream().mapToInt(box -> box.value).sum());
        pool.shutdown();
    }
}
