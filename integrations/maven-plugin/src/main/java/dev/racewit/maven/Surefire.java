package dev.racewit.maven;

import dev.racewit.core.Names;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** How Surefire and Failsafe are made to start their JVMs with the agent. */
final class Surefire {
    private static final List<String> RUNNERS = List.of("surefire", "failsafe");
    private static final String ARG_LINE = "argLine";
    /** What an earlier execution has added, as in a forked lifecycle. */
    private static final String EARLIER_OPTION = "\"-agentpath:[^\"]*" + Names.LIBRARY + "[^\"]*\"";

    private Surefire() {
    }

    /**
     * Adds a JVM option after those that are there, such as JaCoCo's. The usual way is the property {@code argLine}. A
     * build that overrides it gets the option through the one for a debugger, which is also added to the command.
     */
    static void addJvmOption(MavenProject project, Properties commandLine, String option) {
        Properties properties = project.getProperties();
        boolean isOverridden = commandLine.containsKey(ARG_LINE) || RUNNERS.stream()
                .flatMap(runner -> configured(project, runner, ARG_LINE)).anyMatch(line -> !line.contains("{argLine}"));
        // Surefire splits that one at every space.
        if (isOverridden && !option.contains(" ")) {
            RUNNERS.forEach(runner -> properties.setProperty("maven." + runner + ".debug", option));
            properties.putIfAbsent(ARG_LINE, "");
        } else {
            String others = properties.getProperty(ARG_LINE, "").replaceAll(EARLIER_OPTION, "");
            properties.setProperty(ARG_LINE, others + " \"" + option + "\"");
        }
    }

    static void removeAgent(MavenProject project) {
        Properties properties = project.getProperties();
        properties.setProperty(ARG_LINE, properties.getProperty(ARG_LINE, "").replaceAll(EARLIER_OPTION, ""));
        RUNNERS.stream().map(runner -> "maven." + runner + ".debug")
                .filter(key -> properties.getProperty(key, "").contains(Names.LIBRARY))
                .forEach(properties::remove);
    }

    /** Whether it is Failsafe's, whose verdict waits until what the tests needed has been shut down. */
    static boolean isJudgedLater(MavenProject project, MojoExecution execution, List<String> goals) {
        return execution.getGoal().equals("integration-test")
                && goals.stream().anyMatch(List.of("verify", "install", "deploy")::contains)
                && project.getPlugin(execution.getPlugin().getKey()).getExecutions().stream()
                        .anyMatch(other -> other.getGoals().contains("verify"));
    }

    static boolean runs(MojoExecution execution) {
        return RUNNERS.stream().anyMatch(runner -> execution.getArtifactId().equals("maven-" + runner + "-plugin"));
    }

    /** Where they may have written their own reports. */
    static List<File> reportFolders(MavenProject project, File target) {
        return RUNNERS.stream().flatMap(runner -> Stream.concat(Stream.of(new File(target, runner + "-reports")),
                configured(project, runner, "reportsDirectory")
                        .map(path -> project.getBasedir().toPath().resolve(path).toFile()))).toList();
    }

    /** The values that the POM gives a parameter, for the plugin and for each of its executions. */
    private static Stream<String> configured(MavenProject project, String runner, String parameter) {
        Plugin plugin = project.getPlugin("org.apache.maven.plugins:maven-" + runner + "-plugin");
        Stream<Object> configurations = plugin == null ? Stream.empty() : Stream.concat(
                Stream.of(plugin.getConfiguration()),
                plugin.getExecutions().stream().map(PluginExecution::getConfiguration));
        return configurations.filter(Objects::nonNull)
                .map(configuration -> ((Xpp3Dom) configuration).getChild(parameter))
                .filter(Objects::nonNull).map(Xpp3Dom::getValue).filter(Objects::nonNull);
    }
}
