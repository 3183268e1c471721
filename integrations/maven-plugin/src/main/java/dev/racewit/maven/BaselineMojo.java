package dev.racewit.maven;

import dev.racewit.core.Racewit;

/** {@code racewit:baseline}: accepts today's findings, so that only new ones fail the build. */
public final class BaselineMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        racewit.writeBaseline(this::print);
    }
}
