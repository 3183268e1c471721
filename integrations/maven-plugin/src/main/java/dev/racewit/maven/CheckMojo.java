package dev.racewit.maven;

import dev.racewit.core.Racewit;
import dev.racewit.core.TestRun;
import java.util.List;

/** {@code racewit:check}: adds this module's findings to the build's report, and fails the build as configured. */
public final class CheckMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        if (attaches() && testWatch() != null) {
            testWatch().check(racewit);
        } else if (attaches()) {
            long began = session.getStartTime().getTime();
            TestRun run = testRun(racewit);
            racewit.requireWatched(run, run.recorded().isEmpty() && run.ranTestsSince(began));
            racewit.check(List.of(run), run.recorded(), true, this::print);
        }
    }
}
