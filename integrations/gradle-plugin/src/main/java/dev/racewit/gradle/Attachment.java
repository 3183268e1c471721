package dev.racewit.gradle;

import dev.racewit.core.Racewit;
import dev.racewit.core.Settings;
import dev.racewit.core.TestRun;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.Input;
import org.gradle.process.CommandLineArgumentProvider;

/** The agent on one test task. It is a class, since Gradle cannot tell whether a lambda is up to date. */
final class Attachment implements CommandLineArgumentProvider, Action<Task>, Spec<Task> {
    private final Provider<Boolean> attaches;
    private final Provider<Boolean> isLeftOut;
    private final Provider<Racewit> racewit;
    private final Provider<TestRun> run;

    Attachment(Provider<Boolean> attaches, Provider<Boolean> isLeftOut, Provider<Racewit> racewit,
            Provider<TestRun> run) {
        this.isLeftOut = isLeftOut;
        this.attaches = attaches;
        this.racewit = racewit;
        this.run = run;
    }

    /** The tests run again whenever this changes, as it does with each release. */
    @Input
    public List<String> getOptions() {
        return isSatisfiedBy(null) ? List.of(racewit.get().agentOption(run.get().traces(), "tests")) : List.of();
    }

    @Override
    public Iterable<String> asArguments() {
        return getOptions();
    }

    @Override
    public void execute(Task test) {
        if (isSatisfiedBy(test)) {
            run.get().begin();
        } else if (attaches.get()) {
            test.getLogger().quiet(Settings.leftOut(test.getPath()));
        }
    }

    @Override
    public boolean isSatisfiedBy(Task test) {
        return attaches.get() && !isLeftOut.get();
    }
}
