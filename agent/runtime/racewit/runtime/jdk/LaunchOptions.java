package racewit.runtime.jdk;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import jdk.internal.misc.VM;
import racewit.runtime.vm.Debugger;
import racewit.runtime.vm.Names;

/** The options that start a JVM in which a test finds what it finds in this one. */
final class LaunchOptions {
    private static final String CLASS_PATH = "java.class.path";
    /** Surefire overwrites these, and the JVM takes them for orders. */
    private static final Set<String> RESERVED = Set.of(CLASS_PATH, "sun.java.command", "jdk.module.path");

    private LaunchOptions() {
    }

    static List<String> ofThisJvm() {
        List<String> options = new ArrayList<>();
        String[] given = VM.getRuntimeArguments();
        for (int i = 0; given != null && i < given.length; i++) {
            if (!isObserver(given[i])) {
                options.add(given[i]);
            }
        }
        Map<String, String> initial = VM.getSavedProperties();
        for (String key : System.getProperties().stringPropertyNames()) {
            String value = System.getProperty(key);
            if (value != null && !value.equals(initial.get(key)) && !RESERVED.contains(key)) {
                options.add("-D" + key + "=" + value);
            }
        }
        options.add("-cp");
        options.add(String.join(File.pathSeparator, classPath(initial.getOrDefault(CLASS_PATH, ""))));
        return options;
    }

    /** A rerun must not wait for a debugger, nor add to the build's coverage. It gets an agent of its own. */
    private static boolean isObserver(String option) {
        return option.startsWith("-agentpath:") && option.contains(Names.LIBRARY) || Debugger.isAttachedBy(option)
                || option.startsWith("-javaagent:") && option.split("=", 2)[0].matches(".*jacoco[^/]*");
    }

    private static List<String> classPath(String initial) {
        List<String> entries = new ArrayList<>();
        for (ClassLoader at = Thread.currentThread().getContextClassLoader(); at != null; at = at.getParent()) {
            if (at instanceof URLClassLoader) {
                entries.addAll(0, files(((URLClassLoader) at).getURLs()));
            }
        }
        if (!initial.isEmpty()) {
            entries.addAll(0, listedIn(new File(initial)));
        }
        return entries;
    }

    /** Surefire's class path is the manifest of one jar, which it deletes when the tests end. */
    private static List<String> listedIn(File path) {
        List<String> entries = new ArrayList<>(List.of(path.getPath()));
        try (JarFile jar = new JarFile(path)) {
            String list = jar.getManifest().getMainAttributes().getValue("Class-Path");
            for (String entry : list.trim().split(" +")) {
                entries.addAll(files(path.toURI().resolve(entry).toURL()));
            }
        } catch (IOException | RuntimeException notSuchAJar) {
            return List.of(path.getPath());
        }
        return entries;
    }

    private static List<String> files(URL... urls) {
        List<String> files = new ArrayList<>();
        for (URL url : urls) {
            try {
                files.add(new File(url.toURI()).getPath());
            } catch (URISyntaxException | IllegalArgumentException notEscaped) {
                files.add(url.getPath());
            }
        }
        return files;
    }
}
