package dev.racewit.junit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Whether this JVM has an agent that the extension can use, and what its verdicts do to a test. */
final class AgentCheck {
    private static final String OWN_VERSION = ownVersion();
    private static final String VERSION = versionIfLoaded();

    private AgentCheck() {
    }

    static boolean isUsable() {
        return OWN_VERSION.equals(VERSION);
    }

    /** A test that nothing watches must not pass for one that was checked. */
    static void require(String annotation) {
        if (VERSION == null) {
            throw new IllegalStateException("""
                    %s needs racewit's agent, and this JVM was started without it.
                      Gradle: apply the plugin dev.racewit, and run the test through Gradle
                      Maven:  add racewit-maven-plugin with the goals prepare-agent and check
                      An IDE: add the VM option that `gradle racewitAgent` or `mvn racewit:agent` prints
                      Else:   racewit run -- COMMAND, or java -agentpath:PATH/libracewit.so
                    """.formatted(annotation));
        }
        if (!isUsable()) {
            throw new IllegalStateException(
                    "racewit-junit is version " + OWN_VERSION + " and the agent is " + VERSION + "; use one version");
        }
    }

    static void failIf(String failure) {
        if (failure != null) {
            throw new AssertionError(failure);
        }
    }

    private static String versionIfLoaded() {
        try {
            return Agent.version();
        } catch (UnsatisfiedLinkError noAgent) {
            return null;
        }
    }

    private static String ownVersion() {
        try (InputStream in = AgentCheck.class.getResourceAsStream("version.txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
