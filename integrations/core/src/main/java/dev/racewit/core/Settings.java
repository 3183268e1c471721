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
 * @param maxTime the time for confirming and searching; racewit's own default if null
 * @param maxDelay the longest that a thread may be held up for a failure; likewise
 * @param failOn which findings fail the build: any, harmful or none; or undecided, for any and undecided candidates
 * @param formats the reports to write beside report.json; racewit's own default if empty
 * @param suppressions the files of accepted findings
 * @param baseline the baseline, which counts once it exists
 */
public record Settings(List<String> include, List<String> exclude, List<String> check, String budget, boolean confirm,
        String maxTime, String maxDelay, String failOn, List<String> formats, List<File> suppressions, File baseline) {
    /** The settings that are not empty or false unless the user says so. The baseline is in the build's top folder. */
    public static final Map<String, String> DEFAULTS =
            Map.of("confirm", "true", "failOn", "any", "baseline", "racewit-baseline.json");

    /** Checks the words now, so that a mistake does not show only after all tests have run. */
    public Settings {
        failOn = oneOf("failOn", failOn, Options.FAIL_ON_WORDS);
        check = check.stream().map(kind -> oneOf("check", kind, Options.CHECK_WORDS)).toList();
        formats = formats.stream().map(format -> oneOf("formats", format, Options.FORMATS_WORDS)).toList();
    }

    /** The same, for a run that only collects the findings, as for a new baseline. */
    public Settings collecting() {
        return new Settings(include, exclude, check, budget, false, null, null, "none", formats, suppressions,
                baseline);
    }

    /** What the build's log says of a task or an execution that runs without the agent. */
    public static String leftOut(String name) {
        return "racewit: The tests of " + name + " are not checked (setting leaveOut).";
    }

    /** The options that the agent and the commands both take, each with its value. */
    List<Map.Entry<String, String>> analysis() {
        List<Map.Entry<String, String>> options = new ArrayList<>();
        if (!check.isEmpty()) {
            options.add(Map.entry(Options.CHECK, String.join(",", check)));
        }
        if (budget != null) {
            options.add(Map.entry(Options.BUDGET, budget));
        }
        for (File file : suppressions) {
            if (!file.isFile()) {
                throw new RacewitException("racewit's suppressions file " + file + " does not exist");
            }
            options.add(Map.entry(Options.SUPPRESSIONS, file.getPath()));
        }
        if (baseline.isFile()) {
            options.add(Map.entry(Options.BASELINE, baseline.getPath()));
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
