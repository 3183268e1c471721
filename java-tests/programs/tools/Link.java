// Links each boot class that the file `names` lists, and prints those that fail.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class Link {
    public static void main(String[] args) throws IOException {
        List<String> names = Files.readAllLines(Path.of("names"));
        for (String name : names) {
            try {
                Class.forName(name, false, null).getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError failure) {
                System.out.println(name.concat(": ").concat(failure.getClass().getSimpleName()));
                failure.printStackTrace();
            }
        }
        System.out.println(String.valueOf(names.size()).concat(" classes"));
        Runtime.getRuntime().halt(0);
    }
}
