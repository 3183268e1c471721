package dev.racewit.gradle;

import dev.racewit.core.Settings;
import java.util.List;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;

/** The values of the settings that a {@code racewit} block leaves out, by their types. */
record Defaults(Project project) {
    void flag(Property<Boolean> setting, String name) {
        setting.convention(given(name).map(value -> !value.strip().equalsIgnoreCase("false")).orElse(false));
    }

    void word(Property<String> setting, String name) {
        setting.convention(given(name));
    }

    void list(ListProperty<String> setting, String name) {
        setting.convention(words(name));
    }

    void file(RegularFileProperty setting, String name) {
        setting.convention(project.getLayout().getProjectDirectory().file(given(name)));
    }

    void files(ConfigurableFileCollection setting, String name) {
        setting.from(words(name));
    }

    private Provider<String> given(String name) {
        Provider<String> property = project.getProviders().gradleProperty("racewit." + name);
        return Settings.DEFAULTS.containsKey(name) ? property.orElse(Settings.DEFAULTS.get(name)) : property;
    }

    private Provider<List<String>> words(String name) {
        return given(name).map(value -> List.of(value.strip().split(" *, *"))).orElse(List.of());
    }
}
