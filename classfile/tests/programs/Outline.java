import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.util.function.IntSupplier;

@Outline.Seen(policy = RetentionPolicy.SOURCE, parts = {@Outline.Unseen(1), @Outline.Unseen({})}, type = int.class)
@Deprecated
public abstract class Outline implements Serializable, Runnable {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Seen {
        RetentionPolicy policy();

        Unseen[] parts();

        Class<?> type();
    }

    @interface Unseen {
        long[] value();
    }

    @Deprecated @Unseen(7) volatile long 𐐀;

    abstract void bodiless();

    IntSupplier supplier() {
        return () -> (int) 𐐀 - 200;
    }

    public static void main(String[] args) {
        for (Field field : Outline.class.getDeclaredFields()) {
            System.out.println(field.getType() + " " + field.isSynthetic());
        }
    }
}
