// Starts itself again in a child JVM, and prints all that the child does.
import java.util.concurrent.CountDownLatch;

public class Parent {
    static int data;

    public static void main(String[] args) throws Exception {
        String java = System.getProperty("java.home") + "/bin/java";
        String path = System.getProperty("java.class.path");
        switch (args[0]) {
            case "direct" -> show(new ProcessBuilder(java, "-cp", path, "Parent", "races"));
            case "shell" -> show(new ProcessBuilder("sh", "-c", "'" + java + "' -cp '" + path + "' Parent races"));
            case "kills" -> {
                Process child = new ProcessBuilder(java, "-cp", path, "Parent", "waits").start();
                Thread.sleep(4000);
                System.out.println(child.isAlive());
                child.destroyForcibly().waitFor();
            }
            case "waits" -> new CountDownLatch(1).await();
            default -> {
                Thread other = new Thread(() -> data++);
                other.start();
                data++;
                other.join();
                System.out.println(System.getenv().keySet());
            }
        }
    }

    static void show(ProcessBuilder child) throws Exception {
        child.environment().clear();
        child.redirectErrorStream(true).start().getInputStream().transferTo(System.out);
    }
}
