// expect race: UnrelatedFiles.data
// One thread writes a file; the other reads a file that has nothing to do with it.
import java.nio.file.Files;
import java.nio.file.Path;

public class UnrelatedFiles {
    static int data;

    public static void main(String[] args) throws Exception {
        Thread t = new Thread(() -> {
            data = 1;
            try { Files.writeString(Path.of("/dev/null"), "set"); } catch (java.io.IOException e) { }
        });
        t.start();
        Thread.sleep(500);
        Files.readAllBytes(Path.of(System.getProperty("java.home"), "release"));
        System.out.println(data);
        t.join();
    }
}
