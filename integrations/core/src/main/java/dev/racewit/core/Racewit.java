package dev.racewit.core;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * All that a plugin does, in terms of neither build tool.
 *
 * @param root the build's top folder, against which reports give paths
 * @param sources the folders below which source files are
 * @param results the folder of the merged report
 * @param cache the folder into which the native parts are unpacked
 */
public record Racewit(Tool tool, Settings settings, File root, List<File> sources, File results, File cache) {
    /** Whether the {@code racewit} command has started the build, and so attaches the agent itself. */
    public static boolean isWrapped(String javaToolOptions) {
        return javaToolOptions != null && javaToolOptions.contains(Names.LIBRARY + ".so");
    }

    /** Where the JVMs of a task or module record. */
    public File tracesOf(String name) {
        return new File(results, "traces/" + name.replaceAll("^:", "").replaceAll("[^\\w.-]", "."));
    }

    /** The JVM option that records tests. The reports of those with one {@code build} name are merged. */
    public String agentOption(File traces, String build) {
        return agentOption(traces, List.of(Map.entry(Options.RUN, build)));
    }

    /** The JVM option with which an IDE runs {@code @RaceFree} and {@code @Replay} tests. */
    public String agentOptionForIde() {
        return agentOption(tracesOf("ide"), List.of());
    }

    private String agentOption(File traces, List<Map.Entry<String, String>> more) {
        List<Map.Entry<String, String>> options = new ArrayList<>(more);
        options.add(Map.entry(Options.OUT, traces.getPath()));
        options.add(Map.entry(Options.ANALYZE, "false"));
        options.add(Map.entry(Options.PLUGIN, tool.name().toLowerCase(Locale.ROOT)));
        settings.include().forEach(name -> options.add(Map.entry(Options.INCLUDE, name)));
        settings.exclude().forEach(name -> options.add(Map.entry(Options.EXCLUDE, name)));
        options.addAll(analysis());
        return "-agentpath:" + installation().agent() + "=" + options.stream()
                .map(option -> option.getKey() + "=" + option.getValue().replace("%", "%25").replace(",", "%2C"))
                .collect(Collectors.joining(","));
    }

    /** Reports on all that these runs have recorded, and throws if the build is to fail. */
    public void check(List<TestRun> runs, Consumer<String> log) {
        runs.forEach(run -> requireWatched(run, run.recorded().isEmpty() && run.ranTests()));
        check(runs, runs.stream().flatMap(run -> run.recorded().stream()).toList(), false, log);
    }

    /** Throws if tests of this run have left no trace. */
    public void requireWatched(TestRun run, boolean ranUnwatched) {
        if (ranUnwatched) {
            throw new RacewitException("The tests of " + run.name() + " ran, but racewit's agent saw none: "
                    + "there is no new trace in " + run.traces() + ". " + tool.whyUnwatched);
        }
    }

    /**
     * Reports on some traces of these runs, and throws if the build is to fail.
     *
     * @param isPart whether other modules or executions add to the same report
     */
    public void check(List<TestRun> runs, List<File> recorded, boolean isPart, Consumer<String> log) {
        if (recorded.isEmpty()) {
            log.accept("racewit: No test ran, so nothing was checked.");
            return;
        }
        runs.stream().filter(run -> !run.recorded().isEmpty()).forEach(TestRun::dropEarlier);
        List<String> traces = recorded.stream().map(File::getPath).toList();
        Command command = withAnalysis(Commands.ANALYZE).add(traces).option(Options.OUT, shown(results))
                .option(Options.FAIL_ON, settings.failOn())
                .flag(Options.CONFIRM, settings.confirm()).flag(Commands.MERGE, isPart);
        command.option(Options.MAX_TIME, settings.maxTime()).option(Options.MAX_DELAY, settings.maxDelay());
        settings.formats().forEach(format -> command.option(Commands.FORMAT, format));
        int status = command.run(log);
        if (status == ExitStatus.FOUND) {
            throw new RacewitException("racewit has findings; the report is above, and in " + results
                    + ". To accept them all for now: " + tool.baselineCommand);
        }
        requireSuccess(status, "could not check all the tests");
    }

    /**
     * Forces a finding on its test, and throws unless it is reached.
     *
     * @param finding an id or a witness file
     * @param order which racing access goes first, or null
     */
    public void replay(String finding, String order, boolean debug, boolean hold, Consumer<String> log) {
        int status = command(Commands.REPLAY).add(List.of(required(finding, "finding"))).option(Commands.RESULTS,
                shown(results))
                .option(Options.ORDER, order).flag(Commands.DEBUG, debug).flag(Options.HOLD, hold).run(log);
        if (status == ExitStatus.LEFT_SCHEDULE) {
            throw new RacewitException("The test left the finding's schedule. If the code has changed, run the tests.");
        }
        // Any other status is the test's own, after the finding was reached.
        requireSuccess(status == ExitStatus.BAD_INPUT ? status : 0, "could not replay the finding");
    }

    /** Stores a finding for {@code @Replay}: the one given, or the most urgent of the test given or of all. */
    public void keep(String name, String finding, String test, Consumer<String> log) {
        requireSuccess(withAnalysis(Commands.KEEP).add(List.of(required(name, "name"))).option(Commands.RESULTS,
                shown(results))
                .option(Commands.FINDING, finding).option(Commands.TEST, test).run(log), "stored no witness");
    }

    /** Explores a test that has run, and throws if that shows anything. Null stands for a default. */
    public void explore(String test, String runs, String time, String vary, Consumer<String> log) {
        Command command = withAnalysis(Commands.EXPLORE).option(Commands.TEST, required(test, "test"))
                .option(Commands.RESULTS, shown(new File(results, "traces")))
                .option(Options.OUT, shown(new File(results, "explored"))).option(Commands.MAX_RUNS, runs)
                .option(Options.MAX_TIME, time).option(Commands.VARY, vary);
        settings.formats().forEach(format -> command.option(Commands.FORMAT, format));
        int status = command.run(log);
        if (status == ExitStatus.FOUND && !settings.failOn().equals("none")) {
            throw new RacewitException("racewit has findings in " + test + "; the report is above");
        }
        requireSuccess(status == ExitStatus.FOUND ? 0 : status,
                "could not explore the test, or its first run failed");
    }

    /** Accepts the findings of the last report. */
    public void writeBaseline(Consumer<String> log) {
        requireSuccess(command(Commands.BASELINE).add(List.of(shown(results)))
                .option(Options.BASELINE, shown(settings.baseline())).run(log), "wrote no baseline");
    }

    private List<Map.Entry<String, String>> analysis() {
        List<Map.Entry<String, String>> options = settings.analysis();
        sources.forEach(folder -> options.add(Map.entry(Options.SOURCES, folder.getPath())));
        return options;
    }

    private Command withAnalysis(String name) {
        Command command = command(name);
        analysis().forEach(option -> command.option(option.getKey(), option.getValue()));
        return command;
    }

    private Command command(String name) {
        return new Command(installation().command(), root).add(List.of(name));
    }

    private Installation installation() {
        return Installation.in(cache.toPath(), tool);
    }

    private String shown(File file) {
        return file.toPath().startsWith(root.toPath()) ? root.toPath().relativize(file.toPath()).toString()
                : file.getPath();
    }

    private String required(String value, String option) {
        if (value == null) {
            throw new RacewitException("This needs " + tool.optionPrefix + option + "=...");
        }
        return value;
    }

    private static void requireSuccess(int status, String otherwise) {
        if (status != 0) {
            throw new RacewitException("racewit " + otherwise + "; its message is above (status " + status + ")");
        }
    }
}
