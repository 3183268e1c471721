/** Two classes whose initialisers need each other. */
public class Cycle {
    static class Left {
        static int value = Right.value + 1;
    }

    static class Right {
        static int value = Left.value + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> System.out.println(Left.value), "other");
        other.start();
        while (other.getThreadGroup() != null) {
            Thread.sleep(10);
        }
        System.out.println(Right.value);
    }
}
