package dev.racewit.maven;

import dev.racewit.core.Racewit;
import dev.racewit.core.RacewitException;
import dev.racewit.core.TestRun;
import java.util.List;

/** {@code racewit:prepare-agent}: attaches the agent to the JVMs that run this module's tests. */
public final class PrepareAgentMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        if (attaches()) {
            TestRun run = testRun(racewit);
            String build = Long.toHexString(session.getStartTime().getTime());
            Surefire.addJvmOption(project, session.getUserProperties(), racewit.agentOption(run.traces(), build));
            run.begin();
            TestFailures.whenAny(session.getRequest(), project, () -> report(racewit, run));
        } else {
            // Surefire would pass an @{argLine} that nothing defines on to the JVM.
            project.getProperties().putIfAbsent("argLine", "");
        }
    }

    /** The build is failing already, with the tests' own message. */
    private void report(Racewit racewit, TestRun run) {
        try {
            racewit.check(List.of(run), true, this::print);
        } catch (RacewitException failure) {
            getLog().error(failure.getMessage());
        }
    }
}
