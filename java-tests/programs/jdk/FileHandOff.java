// A file orders the thread that makes it and the one that finds it.
import java.nio.file.Files;
import java.nio.file.Path;

public class FileHandOff {
    static int data;

    public static void main(String[] args) throws Exception {
        Path signal = Files.createTempDirectory(Path.of("."), "signal").resolve("done");
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                Files.createFile(signal);
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        while (!Files.exists(signal)) {
            Thread.sleep(5);
        }
        System.out.println(data);
        giver.join();
    }
}
