package dev.racewit.maven;

import dev.racewit.core.Racewit;

/** {@code racewit:replay}: forces a finding's schedule on its test. */
public final class ReplayMojo extends RacewitMojo {
    private String finding;
    private String order;
    private boolean debug;
    private boolean hold;

    @Override
    void execute(Racewit racewit) {
        racewit.replay(finding, order, debug, hold, this::print);
    }
}
