package dev.racewit.junit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** What {@link Replay} does. */
final class ReplayExtension implements BeforeEachCallback, AfterEachCallback {
    private static final ExtensionContext.Namespace STATE = ExtensionContext.Namespace.create(ReplayExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        AgentCheck.require("@Replay");
        String name = AnnotationSupport.findAnnotation(context.getTestMethod(), Replay.class).orElseThrow().value();
        Witness witness = new Witness(name, read(context.getRequiredTestClass(), name));
        AgentCheck.failIf(Agent.beginReplay(context.getUniqueId(), witness.name(), witness.json()));
        context.getStore(STATE).put(Witness.class, witness);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Witness witness = context.getStore(STATE).remove(Witness.class, Witness.class);
        if (witness != null) {
            Throwable thrown = context.getExecutionException().orElse(null);
            String failure = Agent.endReplay(context.getUniqueId(), witness.name(), witness.json(), thrown != null);
            // A test whose assumptions do not hold is skipped, not stale.
            if (!(thrown instanceof TestAbortedException)) {
                AgentCheck.failIf(failure);
            }
        }
    }

    private static String read(Class<?> test, String name) throws IOException {
        // A module would hide a folder whose name could be a package's.
        String resource = "racewit-witnesses/" + name + ".json";
        try (InputStream in = test.getResourceAsStream("/" + resource)) {
            if (in == null) {
                throw new ExtensionConfigurationException("""
                        @Replay("%1$s") needs the test resource %2$s. To store a finding under this name:
                          Gradle: gradle racewitKeep --name=%1$s --finding=ID
                          Maven:  mvn racewit:keep -Dracewit.name=%1$s -Dracewit.finding=ID
                          Else:   racewit keep %1$s --finding ID""".formatted(name, resource));
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private record Witness(String name, String json) {
    }
}
