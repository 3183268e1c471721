/** Nested monitors, for the JIT to compile. */
public class Monitors {
    static int count;

    static void locked(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                count++;
            }
        }
    }

    public static void main(String[] args) {
        locked(new Object(), new Object());
    }
}
