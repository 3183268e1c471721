package dev.racewit.gradle;

import dev.racewit.core.Settings;
import java.util.List;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;

/** The settings that a {@code racewit} block leaves out. */
record Defaults(Project project) {
    void applyTo(RacewitExtension block) {
        block.getSkip().convention(flag("skip").orElse(false));
        block.getLeaveOut().convention(list("leaveOut"));
        block.getInclude().convention(list("include"));
        block.getExclude().convention(list("exclude"));
        block.getCheck().convention(list("check"));
        block.getBudget().convention(word("budget"));
        block.getConfirm().convention(flag("confirm").orElse(true));
        block.getFailOn().convention(word("failOn").orElse("any"));
        block.getFormats().convention(list("formats"));
        block.getSuppressions().from(list("suppressions"));
        block.getBaseline().convention(project.getLayout().getProjectDirectory()
                .file(word("baseline").orElse(Settings.BASELINE)));
    }

    private Provider<String> word(String name) {
        return project.getProviders().gradleProperty("racewit." + name);
    }

    private Provider<Boolean> flag(String name) {
        return word(name).map(value -> !value.strip().equalsIgnoreCase("false"));
    }

    private Provider<List<String>> list(String name) {
        return word(name).map(value -> List.of(value.strip().split(" *, *"))).orElse(List.of());
    }
}
