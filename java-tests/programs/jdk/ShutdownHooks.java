// A hook comes after the threads that kept the JVM alive, but races with another hook.
// expect race: ShutdownHooks.closed
public class ShutdownHooks {
    static int served;
    static int closed;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closed = served));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closed = -served));
        new Thread(() -> served = 1).start();
    }
}
