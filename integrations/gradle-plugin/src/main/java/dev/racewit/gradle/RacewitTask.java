package dev.racewit.gradle;

import dev.racewit.core.Racewit;
import org.gradle.api.DefaultTask;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;

/** A task that runs one of racewit's commands. */
@UntrackedTask(because = "What it prints is its result")
public abstract class RacewitTask extends DefaultTask {
    @Internal
    abstract Property<Racewit> getRacewit();

    final void print(String line) {
        getLogger().quiet(line);
    }
}
