package dev.racewit.junit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** What {@link Replay} does in Jupiter. */
final class ReplayExtension implements BeforeEachCallback, AfterEachCallback {
    private static final ExtensionContext.Namespace STATE = ExtensionContext.Namespace.create(ReplayExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        AgentCheck.require("@Replay");
        Replay replay = AnnotationSupport.findAnnotation(context.getTestMethod(), Replay.class).orElseThrow();
        StoredWitness witness = StoredWitness.force(context.getUniqueId(), context.getRequiredTestClass(), replay);
        context.getStore(STATE).put(StoredWitness.class, witness);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        StoredWitness witness = context.getStore(STATE).remove(StoredWitness.class, StoredWitness.class);
        if (witness != null) {
            Throwable thrown = context.getExecutionException().orElse(null);
            String failure = witness.release(thrown != null);
            // A test whose assumptions do not hold is skipped, not stale.
            if (!(thrown instanceof TestAbortedException)) {
                AgentCheck.failIf(failure);
            }
        }
    }
}
