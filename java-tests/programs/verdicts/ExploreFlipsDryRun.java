import java.nio.file.Files;
import java.nio.file.Path;

public class ExploreFlipsDryRun {
    public static void main(String[] args) throws Exception {
        if (args.length == 2 && !Boolean.parseBoolean(args[0].split("=")[1])) Files.deleteIfExists(Path.of(args[1]));
    }
}
