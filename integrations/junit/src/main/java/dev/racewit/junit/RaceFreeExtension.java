package dev.racewit.junit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What {@link RaceFree} does. */
final class RaceFreeExtension implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        Agent.require("@RaceFree");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (Agent.isUsable()) {
            Agent.failIf(Agent.requireNoFindings(context.getUniqueId()));
        }
    }
}
