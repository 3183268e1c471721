package dev.racewit.maven;

import dev.racewit.core.Racewit;

/** {@code racewit:explore}: runs one test again and again, with the inputs and schedules that it did not take. */
public final class ExploreMojo extends RacewitMojo {
    private String test;
    private String runs;
    private String time;
    private String vary;

    @Override
    void execute(Racewit racewit) {
        racewit.explore(test, runs, time, vary, this::print);
    }
}
