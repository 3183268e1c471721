package dev.racewit.core;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a user sets, under the same names in both plugins.
 *
 * @param include if not empty, only accesses in these packages or classes are findings
 * @param exclude accesses in these are no findings
 * @param check the kinds of finding; racewit's own default if empty
 * @param budget the time for one candidate; racewit's own default if null
 * @param confirm whether each new finding is replayed with its test
 * @param failOn which findings fail the build: any, harmful or none; or undecided, for any and undecided candidates
 * @param formats the reports to write beside report.json; racewit's own default if empty
 * @param suppressions the files of accepted findings
 * @param baseline the baseline, which counts once it exists
 */
public record Settings(List<String> include, List<String> exclude, List<String> check, String budget, boolean confirm,
        String failOn, List<String> formats, List<File> suppressions, File baseline) {
    /** The baseline's name, in the build's top folder. */
    public static final String BASELINE = "racewit-baseline.json";

    private static final List<String> FAIL_ON = List.of("any", "harmful", "undecided", "none");
    private static final List<String> KINDS = List.of("race", "deadlock", "nondeterminism", "final-state");
    private static final List<String> FORMATS = List.of("html", "sarif", "junit", "markdown", "text", "json");

    /** Checks the words now, so that a mistake does not show only after all tests have run. */
    public Settings {
        failOn = oneOf("failOn", failOn, FAIL_ON);
        check = check.stream().map(kind -> oneOf("check", kind, KINDS)).toList();
        formats = formats.stream().map(format -> oneOf("formats", format, FORMATS)).toList();
    }

    /** The same, for a run that only collects the findings, as for a new baseline. */
    public Settings collecting() {
        return new Settings(include, exclude, check, budget, false, "none", formats, suppressions, baseline);
    }

    /** What the build's log says of a task or an execution that runs without the agent. */
    public static String leftOut(String name) {
        return "racewit: The tests of " + name + " are not checked (setting leaveOut).";
    }

    /** The options that the agent and the commands both take, each with its value. */
    List<Map.Entry<String, String>> analysis() {
        List<Map.Entry<String, String>> options = new ArrayList<>();
        if (!check.isEmpty()) {
            options.add(Map.entry("check", String.join(",", check)));
        }
        if (budget != null) {
            options.add(Map.entry("budget", budget));
        }
        for (File file : suppressions) {
            if (!file.isFile()) {
                throw new RacewitException("racewit's suppressions file " + file + " does not exist");
            }
            options.add(Map.entry("suppressions", file.getPath()));
        }
        if (baseline.isFile()) {
            options.add(Map.entry("baseline", baseline.getPath()));
        }
        return options;
    }

    private static String oneOf(String setting, String value, List<String> words) {
        String word = value.strip().toLowerCase(Locale.ROOT);
        if (!words.contains(word)) {
            throw new RacewitException(
                    "racewit's " + setting + " takes " + String.join(", ", words) + "; not " + value);
        }
        return word;
    }
}
