// Runs a program a thousand times, each in a class loader of its own, and prints how many runs failed and which was
// the first. Several run at once, since the programs mostly sleep.

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class Reruns {
    static boolean fails(URL classes, String name) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            return false;
        } catch (InvocationTargetException thrown) {
            return true;
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        URL classes = Path.of(args[0]).toUri().toURL();
        List<Callable<Boolean>> runs = new ArrayList<>();
        while (runs.size() < 1000) {
            runs.add(() -> fails(classes, args[1]));
        }
        List<Boolean> failed = new ArrayList<>();
        for (Future<Boolean> run : Executors.newFixedThreadPool(20).invokeAll(runs)) {
            failed.add(run.get());
        }
        long failures = failed.stream().filter(it -> it).count();
        out.println(failures == 0 ? "never" : failed.indexOf(true) + 1 + " (" + failures + " failed)");
        System.exit(0);
    }
}
