package dev.racewit.maven;

import dev.racewit.core.Racewit;

/** {@code racewit:keep}: stores a finding among its test's resources, for {@code @Replay}. */
public final class KeepMojo extends RacewitMojo {
    private String name;
    private String finding;
    private String test;

    @Override
    void execute(Racewit racewit) {
        racewit.keep(name, finding, test, this::print);
    }
}
