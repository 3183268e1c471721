// Boxes pass between threads through a bounded Caffeine cache, which tidies up on the common pool.
// library: com.github.ben-manes.caffeine:caffeine:3.1.8
// allow race: com.github.benmanes.*
// allow race: long[]
// allow race: java.lang.Object[]
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

public class CaffeineHandOff {
    static class Box {
        int value;
    }

    static final Cache<Integer, Box> CACHE = Caffeine.newBuilder().maximumSize(4).build();
    static int otherSum;

    static int sum() {
        int sum = 0;
        for (int i = 0; i < 12; i++) {
            sum += CACHE.get(i % 6, key -> {
                Box box = new Box();
                box.value = key;
                return box;
            }).value;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> otherSum = sum());
        other.start();
        int own = sum();
        other.join();
        System.out.println(own + " " + otherSum);
    }
}
