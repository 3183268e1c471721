package dev.racewit.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code racewit} block. What it leaves out can be the Gradle property {@code racewit.NAME}. */
public interface RacewitExtension {
    /** Runs the tests without the agent. */
    Property<Boolean> getSkip();

    /** The names or paths of the test tasks that run without it. */
    ListProperty<String> getLeaveOut();

    /** If not empty, only accesses in these packages or classes are findings. */
    ListProperty<String> getInclude();

    /** Accesses in these packages or classes are no findings. */
    ListProperty<String> getExclude();

    /** Any of race, deadlock, nondeterminism and final-state; the first two by default. */
    ListProperty<String> getCheck();

    /** The time after which a candidate is left undecided, such as {@code 10s}. */
    Property<String> getBudget();

    /** Whether each new finding is replayed with its test; true by default. */
    Property<Boolean> getConfirm();

    /** Which findings fail the build: any, which is the default, harmful, undecided or none. */
    Property<String> getFailOn();

    /** Any of html, sarif, junit, markdown and text; html by default. */
    ListProperty<String> getFormats();

    /** The files of accepted findings. */
    ConfigurableFileCollection getSuppressions();

    /** The baseline; {@code racewit-baseline.json} in the project's folder by default. */
    RegularFileProperty getBaseline();
}
