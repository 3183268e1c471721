package dev.racewit.maven;

import dev.racewit.core.Racewit;
import java.util.List;

/** {@code racewit:check}: adds this module's findings to the build's report, and fails the build as configured. */
public final class CheckMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        if (attaches()) {
            racewit.check(List.of(testRun(racewit)), true, this::print);
        }
    }
}
