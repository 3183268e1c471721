// An object that was stored, copied or passed to a call that threw is collected once the program drops it.
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

public class StoredThenDropped {
    Object held;

    static void show(WeakReference<?> watched) {
        System.gc();
        System.out.println(watched.get() == null);
    }

    public static void main(String[] args) throws Exception {
        Object value = new Object[1];
        WeakReference<?> watched = new WeakReference<>(value);
        new StoredThenDropped().held = value;
        (new Object[1])[0] = value;
        System.arraycopy(value, 0, new Object[1], 0, 1);
        List<Object> list = new ArrayList<>();
        try {
            list.add(3, value);
        } catch (IndexOutOfBoundsException expected) {
            value = null;
        }
        show(watched);

        Thread small = new Thread(null, () -> System.out.println(new StoredThenDropped().depth(1000)), "", 256 << 10);
        small.start();
        small.join();
    }

    int depth(int left) {
        held = held == null ? this : held;
        return left == 0 ? 0 : 1 + depth(left - 1);
    }
}
