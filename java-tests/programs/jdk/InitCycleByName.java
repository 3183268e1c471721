// expect deadlock
// Settings needs Journal, which needs Settings through Class.forName. With a plain call there, the deadlock is found.
public class InitCycleByName {
    static class Settings {
        static final Object JOURNAL = Journal.open();
        static int get() { return 1; }
    }

    static class Journal {
        static {
            try { Class.forName("InitCycleByName$Settings"); }
            catch (ClassNotFoundException e) { throw new AssertionError(e); }
        }
        static Object open() { return new Object(); }
    }

    public static void main(String[] args) throws Exception {
        Thread first = new Thread(() -> Settings.get());
        Thread second = new Thread(() -> {
            try { Thread.sleep(300); } catch (InterruptedException e) { return; }
            Journal.open();
        });
        first.start();
        second.start();
        first.join();
        second.join();
    }
}
