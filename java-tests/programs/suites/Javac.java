// Two threads each compile a class with the JDK's compiler.
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

public class Javac {
    static boolean compile(String name) {
        JavaFileObject source = new SimpleJavaFileObject(URI.create(name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean lenient) {
                return "record " + name + "(java.util.List<String> names) { long empty() {"
                        + " return names.stream().filter(name -> name.isEmpty()).count(); } }";
            }
        };
        List<String> options = List.of("-proc:none", "-d", "compiled");
        return ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, List.of(source)).call();
    }

    public static void main(String[] args) throws Exception {
        Files.createDirectories(Path.of("compiled"));
        CompletableFuture<Boolean> other = CompletableFuture.supplyAsync(() -> compile("Guests"));
        System.out.println(compile("Hosts") + " " + other.get());
    }
}
