// A lambda is written under the lock, and runs after its release.

import java.util.function.IntSupplier;

public class EscapingLambda {
    static final Object LOCK = new Object();
    static int total;

    static void first() throws Exception {
        synchronized (LOCK) {
            total = 30;
        }
    }

    static void second() throws Exception {
        IntSupplier later;
        synchronized (LOCK) {
            later = () -> total;
        }
        System.out.println(later.getAsInt());
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(EscapingLambda::first, EscapingLambda::second);
    }
}
