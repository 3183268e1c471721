package dev.racewit.core;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tests of one task or module.
 *
 * @param name what the build tool calls it
 * @param traces the folder in which its JVMs record
 * @param reports the folders in which the build tool writes its own {@code TEST-*.xml}
 */
public record TestRun(String name, File traces, List<File> reports) {
    private static final String EARLIER = "earlier";
    private static final Pattern SUITE = Pattern.compile("<testsuite [^>]*>");

    /** Puts an earlier run's traces aside, and notes when this one begins. They go once there are new ones. */
    public void begin() {
        try {
            Path earlier = Files.createDirectories(traces.toPath().resolve(EARLIER));
            for (File trace : recorded()) {
                Files.move(trace.toPath(), earlier.resolve(trace.getName()), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.deleteIfExists(mark().toPath());
            Files.createFile(mark().toPath());
        } catch (IOException failure) {
            throw new RacewitException("racewit cannot write to " + traces, failure);
        }
    }

    /** The traces since {@link #begin}. */
    public List<File> recorded() {
        return filesIn(traces).filter(file -> file.getName().endsWith(".trace")).sorted().toList();
    }

    /** Whether the build tool says that a test has run since {@link #begin}. */
    public boolean ranTests() {
        return mark().exists() && ranTestsSince(mark().lastModified());
    }

    /** Likewise, since a time in milliseconds. */
    public boolean ranTestsSince(long time) {
        return reports.stream().flatMap(TestRun::filesIn)
                .filter(file -> file.getName().matches("TEST-.*\\.xml") && file.lastModified() >= time)
                .anyMatch(TestRun::hasTestThatRan);
    }

    /** Removes the files that are from before {@link #begin}. */
    void dropEarlier() {
        long began = mark().lastModified();
        try (Stream<Path> files = Files.walk(traces.toPath())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.toFile().lastModified() < began) {
                    Files.delete(file);
                }
            }
        } catch (IOException failure) {
            throw new RacewitException("racewit cannot clean " + traces, failure);
        }
    }

    private File mark() {
        return new File(traces, "began");
    }

    private static Stream<File> filesIn(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
    }

    private static boolean hasTestThatRan(File report) {
        try {
            Matcher suite = SUITE.matcher(Files.readString(report.toPath(), StandardCharsets.ISO_8859_1));
            return suite.find() && count(suite.group(), "tests") > count(suite.group(), "skipped");
        } catch (IOException failure) {
            throw new RacewitException("racewit cannot tell from " + report + " whether tests ran", failure);
        }
    }

    private static long count(String tag, String attribute) {
        Matcher number = Pattern.compile(" " + attribute + "=\"(\\d+)\"").matcher(tag);
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }
}
