package dev.racewit.gradle;

import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Accepts today's findings, so that only new ones fail the build. */
@UntrackedTask(because = "It writes a source file on request")
public abstract class BaselineTask extends RacewitTask {
    @TaskAction
    final void write() {
        getRacewit().get().writeBaseline(this::print);
    }
}
