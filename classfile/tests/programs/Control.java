import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.List;
import java.util.function.IntSupplier;

/** Every kind of control flow, printing results, line numbers and exception messages. */
public class Control {
    @Target(ElementType.TYPE_USE)
    @interface Checked {}

    record Link(Link next, long[] weights) {}

    private static int größe;

    static int dense(int key) {
        switch (key) {
            case -1: return 10;
            case 0: key += 1000; // fall through
            case 1: return key;
            case 2: return 40;
            default: return -1;
        }
    }

    static String sparse(String key) {
        return switch (key) {
            case "Aa", "BB" -> "collision";
            case "\0\ud83e\udd80" -> "crab";
            default -> "other";
        };
    }

    static int countDown(int n) {
        do {
            größe += n;
        } while (--n > 0);
        return größe;
    }

    static double cleanUp(long divisor, double fallback) {
        try {
            try {
                return 100 / divisor;
            } finally {
                größe++;
            }
        } catch (ArithmeticException | IllegalStateException e) {
            describe(e);
            return fallback;
        }
    }

    synchronized int nested(Object lock, int[] values) {
        synchronized (lock) {
            synchronized (values) {
                return values[1];
            }
        }
    }

    static long weigh(Link link) {
        List<@Checked Link> links = List.of(link);
        Link first = (@Checked Link) links.get(0);
        return first.next.next.weights[0];
    }

    static void attempt(IntSupplier action) {
        try {
            System.out.println(action.getAsInt());
        } catch (RuntimeException e) {
            describe(e);
        }
    }

    static void describe(Throwable thrown) {
        System.out.println(thrown);
        for (StackTraceElement frame : thrown.getStackTrace()) {
            System.out.println("  " + frame);
        }
    }

    public static void main(String[] args) {
        for (int key = -2; key < 4; key++) {
            System.out.println(new StringBuilder(key < 0 ? "below " : "from ").append(dense(key)));
        }
        System.out.println(sparse("BB") + sparse("\0\ud83e\udd80") + sparse(""));
        System.out.println(countDown(4) + " " + cleanUp(5, 0.5) + " " + cleanUp(0, 0.5));
        attempt(() -> new Control().nested("lock", new int[] {1, 2}));
        attempt(() -> new Control().nested("lock", new int[0]));
        attempt(() -> new Control().nested(null, (new int[2][3])[1]));
        attempt(() -> (int) weigh(new Link(new Link(null, null), null)));
    }
}
