/** Has no race, and ends as its argument says. */
public class Ending {
    static int steps;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> steps++);
        worker.start();
        worker.join();
        System.out.println("steps: " + steps);
        switch (args[0]) {
            case "exit" -> System.exit(3);
            case "kill" -> kill();
            default -> { }
        }
    }

    static void kill() throws InterruptedException {
        try {
            new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
        } catch (java.io.IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
