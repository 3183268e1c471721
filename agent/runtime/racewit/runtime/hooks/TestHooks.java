package racewit.runtime.hooks;

import racewit.runtime.jdk.Tests;

/** What the agent's patches inside the JUnit Platform call. */
public final class TestHooks {
    private TestHooks() {
    }

    public static void begin(Object descriptor) {
        Tests.begin(descriptor);
    }

    public static void finish(Object descriptor, Object result) {
        Tests.finish(descriptor, result);
    }

    public static void end(Object descriptor) {
        Tests.end(descriptor);
    }
}
