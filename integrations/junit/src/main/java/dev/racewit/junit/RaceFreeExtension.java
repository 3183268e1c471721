package dev.racewit.junit;

import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** What {@link RaceFree} does. */
final class RaceFreeExtension implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        AgentCheck.require("@RaceFree");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (AgentCheck.isUsable()) {
            AgentCheck.failIf(Agent.requireNoFindings(context.getUniqueId(), exploredRuns(context)));
        }
    }

    /** The nearest annotation decides. A test that has failed already needs no search. */
    private static int exploredRuns(ExtensionContext test) {
        return test.getExecutionException().isPresent() ? 0 : Stream
                .iterate(test, Objects::nonNull, context -> context.getParent().orElse(null))
                .flatMap(context -> AnnotationSupport.findAnnotation(context.getElement(), RaceFree.class).stream())
                .findFirst().map(RaceFree::explore).orElse(0);
    }
}
