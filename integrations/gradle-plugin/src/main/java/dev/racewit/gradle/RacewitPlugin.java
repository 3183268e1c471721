package dev.racewit.gradle;

import dev.racewit.core.Racewit;
import dev.racewit.core.Settings;
import dev.racewit.core.TestRun;
import dev.racewit.core.Tool;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.execution.TaskExecutionGraph;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/** Watches the test tasks of a project and of its subprojects, and reports on them together. */
public final class RacewitPlugin implements Plugin<Project> {
    private static final String BASELINE_TASK = "racewitBaseline";

    private Project project;
    private RacewitExtension block;

    @Override
    public void apply(Project target) {
        for (Project above = target.getParent(); above != null; above = above.getParent()) {
            if (above.getPlugins().hasPlugin(RacewitPlugin.class)) {
                return;
            }
        }
        project = target;
        block = project.getExtensions().create("racewit", RacewitExtension.class);
        Conventions.apply(new Defaults(project), block);

        TaskProvider<CheckTask> check = register("racewitCheck", CheckTask.class, "Reports on the tests that ran.");
        check.configure(task -> {
            task.getRuns().set(project.provider(this::runsToCheck));
            Provider<Boolean> attaches = attaches();
            task.onlyIf("racewit has watched the tests", unused -> attaches.get());
        });
        project.allprojects(each -> each.getTasks().withType(Test.class).configureEach(test -> watch(test, check)));

        Callable<Object> compiled = () -> tests().stream().map(Test::getClasspath).toList();
        register("racewitReplay", ReplayTask.class, "Forces a finding's schedule on its test.")
                .configure(task -> task.dependsOn(compiled).mustRunAfter(check));
        register("racewitKeep", KeepTask.class, "Stores a finding for @Replay.")
                .configure(task -> task.dependsOn(compiled).mustRunAfter(check));
        register("racewitExplore", ExploreTask.class, "Tries the inputs and schedules that a test did not take.")
                .configure(task -> task.dependsOn(compiled).mustRunAfter(check));
        register(BASELINE_TASK, BaselineTask.class, "Runs the tests, and accepts all their findings.")
                .configure(task -> task.dependsOn(check, (Callable<Object>) this::tests));
        register("racewitAgent", AgentTask.class, "Prints the VM option for an IDE.");
    }

    private <T extends RacewitTask> TaskProvider<T> register(String name, Class<T> type, String description) {
        return project.getTasks().register(name, type, task -> {
            task.setGroup("racewit");
            task.setDescription(description);
            task.getRacewit().set(project.provider(() -> racewit(isWritingBaseline())));
        });
    }

    private void watch(Test test, TaskProvider<CheckTask> check) {
        Provider<Racewit> racewit = project.provider(() -> racewit(false));
        Attachment attachment = new Attachment(attaches(), project.provider(() -> isLeftOut(test)), racewit,
                project.provider(() -> runOf(test)));
        test.getJvmArgumentProviders().add(attachment);
        test.doFirst("racewit", attachment);
        test.finalizedBy(check);
        // They decide what @RaceFree accepts.
        test.getInputs().files(block.getSuppressions(), block.getBaseline()).withPropertyName("racewitAccepted");
        // With its traces kept, a task that is up to date has the same findings again.
        test.getOutputs().dir(racewit.map(it -> it.tracesOf(test.getPath()))).withPropertyName("racewitTraces");
        test.getOutputs().doNotCacheIf("racewit's traces have this machine's paths", attachment);
    }

    private boolean isLeftOut(Test test) {
        return block.getLeaveOut().get().stream().anyMatch(List.of(test.getName(), test.getPath())::contains);
    }

    private Provider<Boolean> attaches() {
        Provider<String> inherited = project.getProviders().environmentVariable("JAVA_TOOL_OPTIONS").orElse("");
        return block.getSkip().zip(inherited, (skip, options) -> !skip && !Racewit.isWrapped(options));
    }

    private Racewit racewit(boolean onlyCollects) {
        Settings settings = new Settings(block.getInclude().get(), block.getExclude().get(), block.getCheck().get(),
                block.getBudget().getOrNull(), block.getConfirm().get(), block.getMaxTime().getOrNull(),
                block.getMaxDelay().getOrNull(), block.getFailOn().get(),
                block.getFormats().get(), new ArrayList<>(block.getSuppressions().getFiles()),
                block.getBaseline().get().getAsFile());
        File results = project.getLayout().getBuildDirectory().dir("racewit").get().getAsFile();
        File cache = new File(project.getGradle().getGradleUserHomeDir(), "caches/racewit");
        return new Racewit(Tool.GRADLE, onlyCollects ? settings.collecting() : settings, project.getRootDir(),
                List.of(project.getRootDir()), results, cache);
    }

    private boolean isWritingBaseline() {
        return project.getGradle().getTaskGraph().hasTask(project.absoluteProjectPath(BASELINE_TASK));
    }

    /** The test tasks of this build or, if it has none, all that have ever run. */
    private List<TestRun> runsToCheck() {
        TaskExecutionGraph graph = project.getGradle().getTaskGraph();
        List<Test> scheduled = tests().stream().filter(graph::hasTask).toList();
        return (scheduled.isEmpty() ? tests() : scheduled).stream().filter(test -> !isLeftOut(test))
                .map(this::runOf).toList();
    }

    private TestRun runOf(Test test) {
        File reports = test.getReports().getJunitXml().getOutputLocation().getAsFile().getOrNull();
        return new TestRun(test.getPath(), racewit(false).tracesOf(test.getPath()),
                reports == null ? List.of() : List.of(reports));
    }

    private List<Test> tests() {
        List<Test> tests = new ArrayList<>();
        project.getAllprojects().forEach(each -> tests.addAll(each.getTasks().withType(Test.class)));
        return tests;
    }
}
