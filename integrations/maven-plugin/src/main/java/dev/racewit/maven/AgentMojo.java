package dev.racewit.maven;

import dev.racewit.core.Racewit;

/** {@code racewit:agent}: prints the VM option with which an IDE runs {@code @RaceFree} and {@code @Replay} tests. */
public final class AgentMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        print(racewit.agentOptionForIde());
    }
}
