package dev.racewit.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Stores a finding among its test's resources, for {@code @Replay}. */
@UntrackedTask(because = "It writes a source file on request")
public abstract class KeepTask extends RacewitTask {
    @Internal
    @Option(option = "name", description = "The name that @Replay will give.")
    public abstract Property<String> getWitnessName();

    @Internal
    @Option(option = "finding", description = "The finding's id or witness file; the most urgent by default.")
    public abstract Property<String> getFinding();

    @Internal
    @Option(option = "test", description = "Runs this test again, and stores its most urgent finding.")
    public abstract Property<String> getTest();

    @TaskAction
    final void keep() {
        getRacewit().get().keep(getWitnessName().getOrNull(), getFinding().getOrNull(), getTest().getOrNull(),
                this::print);
    }
}
