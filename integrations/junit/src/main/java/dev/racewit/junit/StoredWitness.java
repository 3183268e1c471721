package dev.racewit.junit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A {@link Replay}'s witness, while it is forced on a test. */
record StoredWitness(String test, String name, String json) {
    static StoredWitness force(String test, Class<?> testClass, Replay replay) {
        StoredWitness witness = new StoredWitness(test, replay.value(), read(testClass, replay.value()));
        AgentCheck.failIf(Agent.beginReplay(test, witness.name, witness.json));
        return witness;
    }

    /** Gives the reason why the test fails, or null. */
    String release(boolean hasFailed) {
        return Agent.endReplay(test, name, json, hasFailed);
    }

    private static String read(Class<?> test, String name) {
        // A module would hide a folder whose name could be a package's.
        String resource = "racewit-witnesses/" + name + ".json";
        try (InputStream in = test.getResourceAsStream("/" + resource)) {
            if (in == null) {
                throw new IllegalStateException("""
                        @Replay("%1$s") needs the test resource %2$s. To store a finding under this name:
                          Gradle: gradle racewitKeep --name=%1$s --finding=ID
                          Maven:  mvn racewit:keep -Dracewit.name=%1$s -Dracewit.finding=ID
                          Else:   racewit keep %1$s --finding ID""".formatted(name, resource));
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
