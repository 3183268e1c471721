package dev.racewit.maven;

import dev.racewit.core.Racewit;
import dev.racewit.core.RacewitException;
import dev.racewit.core.Settings;
import dev.racewit.core.TestRun;
import dev.racewit.core.Tool;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/** What all goals share. Maven sets these fields, and the inherited one for each setting. */
abstract class RacewitMojo extends MojoSettings {
    MavenProject project;
    MavenSession session;

    @Override
    public final void execute() throws MojoFailureException {
        try {
            execute(racewit());
        } catch (RacewitException failure) {
            throw new MojoFailureException(failure.getMessage(), failure);
        }
    }

    abstract void execute(Racewit racewit);

    /** Whether the plugin watches this module's tests. */
    final boolean attaches() {
        return !skip && !"pom".equals(project.getPackaging()) && !Racewit.isWrapped(System.getenv("JAVA_TOOL_OPTIONS"));
    }

    final TestRun testRun(Racewit racewit) {
        File target = new File(project.getBuild().getDirectory());
        String name = project.getGroupId() + ":" + project.getArtifactId();
        return new TestRun(name, racewit.tracesOf(name), Surefire.reportFolders(project, target));
    }

    /** Null unless this build has prepared the agent for this module. */
    final TestWatch testWatch() {
        return project.getContextValue(TestWatch.class.getName()) instanceof TestWatch watch ? watch : null;
    }

    final void print(String line) {
        getLog().info(line);
    }

    private Racewit racewit() {
        MavenProject top = project;
        while (top.getParent() != null && top.getParent().getBasedir() != null) {
            top = top.getParent();
        }
        // Modules inherit these paths, so they are taken from the top and not from each module.
        Path base = top.getBasedir().toPath();
        Settings settings = new Settings(include, exclude, check, budget, confirm, maxTime, maxDelay, failOn, formats,
                suppressions.stream().map(path -> base.resolve(path).toFile()).toList(),
                base.resolve(baseline).toFile());
        boolean onlyCollects = session.getGoals().stream().anyMatch(goal -> goal.matches(".*racewit.*:baseline"));
        File root = new File(session.getExecutionRootDirectory());
        List<File> sources = Stream.of(root, top.getBasedir(), project.getBasedir())
                .filter(folder -> folder == root || !folder.toPath().startsWith(root.toPath())).toList();
        return new Racewit(Tool.MAVEN, onlyCollects ? settings.collecting() : settings, root, sources,
                new File(top.getBuild().getDirectory(), "racewit"),
                new File(session.getRequest().getLocalRepositoryPath(), ".cache/racewit"));
    }
}
