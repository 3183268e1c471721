// Two class initialisers need each other.
// expect deadlock
public class InitialiserCycle {
    static class Left {
        static final Integer VALUE = Right.VALUE == null ? 1 : 2;
    }

    static class Right {
        static final Integer VALUE = Left.VALUE == null ? 1 : 2;
    }

    public static void main(String[] args) throws Exception {
        System.out.println("loading");
        Thread other = new Thread(() -> System.out.println(Left.VALUE));
        other.start();
        Thread.sleep(200);
        System.out.println(Right.VALUE);
        other.join();
    }
}
