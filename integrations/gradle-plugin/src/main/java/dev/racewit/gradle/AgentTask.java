package dev.racewit.gradle;

import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Prints the VM option with which an IDE runs {@code @RaceFree} and {@code @Replay} tests. */
@UntrackedTask(because = "What it prints is its result")
public abstract class AgentTask extends RacewitTask {
    @TaskAction
    final void printOption() {
        print(getRacewit().get().agentOptionForIde());
    }
}
