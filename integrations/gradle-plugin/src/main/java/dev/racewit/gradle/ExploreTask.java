package dev.racewit.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs one test again and again, with the inputs and schedules that its recorded run did not take. */
@UntrackedTask(because = "Each search may find something else")
public abstract class ExploreTask extends RacewitTask {
    @Internal
    @Option(option = "test", description = "A test that has run, such as CartTest.adds.")
    public abstract Property<String> getTest();

    @Internal
    @Option(option = "runs", description = "Stops after this many runs; 40 by default.")
    public abstract Property<String> getRuns();

    @Internal
    @Option(option = "time", description = "Starts no run after this long, such as 10m.")
    public abstract Property<String> getTime();

    @Internal
    @Option(option = "vary", description = "What to vary, such as schedules,properties.")
    public abstract Property<String> getVary();

    @TaskAction
    final void explore() {
        getRacewit().get().explore(getTest().getOrNull(), getRuns().getOrNull(), getTime().getOrNull(),
                getVary().getOrNull(), this::print);
    }
}
