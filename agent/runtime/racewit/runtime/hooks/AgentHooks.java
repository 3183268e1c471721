package racewit.runtime.hooks;

import racewit.runtime.jdk.Tests;
import racewit.runtime.record.OpenStretches;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.StuckRunDetector;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Debugger;
import racewit.runtime.vm.Native;

/** What the Rust side calls while the JVM runs. */
public final class AgentHooks {
    private AgentHooks() {
    }

    /** Called as the JVM ends. */
    public static void stop() {
        if (Agent.exhausted) {
            Native.giveUp();
            return;
        }
        JdkHooks.hide();
        Scheduling.get().jvmEnds();
        if (Agent.recording) {
            StuckRunDetector.checkAtExit();
            OpenStretches.endAll();
        }
    }

    /** Called before a test is judged by the trace so far. */
    public static void logEverything() {
        OpenStretches.endAll();
    }

    public static void forgetSites(int first, int count) {
        Sites.forget(first, count);
    }

    public static void checkForStuckRun() {
        StuckRunDetector.check();
    }

    /** The option that attaches a debugger, or null. */
    public static String debugger() {
        return Debugger.option();
    }

    public static String runningTest() {
        return Tests.running();
    }

    public static void threadStarts() {
        Scheduling.get().starts();
    }
}
