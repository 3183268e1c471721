package dev.racewit.gradle;

import dev.racewit.core.TestRun;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Merges the test JVMs' findings into one report, confirms the new ones, and fails the build as configured. */
@UntrackedTask(because = "A build that has findings must show them again")
public abstract class CheckTask extends RacewitTask {
    @Internal
    abstract ListProperty<TestRun> getRuns();

    @TaskAction
    final void check() {
        getRacewit().get().check(getRuns().get(), this::print);
    }
}
