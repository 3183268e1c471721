package racewit.runtime.hooks;

import racewit.runtime.jdk.Framework;
import racewit.runtime.jdk.Tests;

/** What the agent's patches inside the JUnit Platform, JUnit 4 and TestNG call. */
public final class TestHooks {
    private TestHooks() {
    }

    public static void begin(Object descriptor) {
        Tests.begin(Framework.PLATFORM, descriptor, 0);
    }

    public static void finish(Object descriptor, Object result) {
        Tests.judge(Framework.PLATFORM, result);
        end(descriptor);
    }

    public static void end(Object descriptor) {
        Tests.end(Framework.PLATFORM, descriptor);
    }

    public static void beginJunit4(Object description) {
        Tests.begin(Framework.JUNIT4, description, 0);
    }

    public static void failJunit4(Object failure) {
        Tests.judge(Framework.JUNIT4, failure);
    }

    public static void endJunit4() {
        Tests.end(Framework.JUNIT4, null);
    }

    public static void beginTestNg(Object arguments) {
        Tests.begin(Framework.TESTNG, arguments, -1);
    }

    public static void beginOldTestNg(Object method, int invocation) {
        Tests.begin(Framework.TESTNG, method, invocation);
    }

    public static void judgeTestNg(Object result) {
        Tests.judge(Framework.TESTNG, result);
    }

    public static void endTestNg() {
        Tests.end(Framework.TESTNG, null);
    }
}
