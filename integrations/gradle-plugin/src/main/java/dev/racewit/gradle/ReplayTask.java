package dev.racewit.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Forces a finding's schedule on its test. */
@UntrackedTask(because = "It is run to be watched")
public abstract class ReplayTask extends RacewitTask {
    @Internal
    @Option(option = "finding", description = "The finding's id or witness file.")
    public abstract Property<String> getFinding();

    @Internal
    @Option(option = "order", description = "Which racing access goes first: recorded or swapped.")
    public abstract Property<String> getOrder();

    @Internal
    @Option(option = "debug-jvm", description = "Waits for a debugger on port 5005.")
    public abstract Property<Boolean> getDebug();

    @Internal
    @Option(option = "hold", description = "Leaves the finding standing, for a debugger or jstack.")
    public abstract Property<Boolean> getHold();

    @TaskAction
    final void replay() {
        getRacewit().get().replay(getFinding().getOrNull(), getOrder().getOrNull(), getDebug().getOrElse(false),
                getHold().getOrElse(false), this::print);
    }
}
