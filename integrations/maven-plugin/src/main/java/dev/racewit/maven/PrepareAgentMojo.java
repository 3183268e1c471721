package dev.racewit.maven;

import dev.racewit.core.Racewit;
import dev.racewit.core.TestRun;
import java.util.Objects;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;

/** {@code racewit:prepare-agent}: attaches the agent to the JVMs that run this module's tests. */
public final class PrepareAgentMojo extends RacewitMojo {
    @Override
    void execute(Racewit racewit) {
        if (attaches()) {
            TestRun run = testRun(racewit);
            String build = Long.toHexString(session.getStartTime().getTime());
            Surefire.addJvmOption(project, session.getUserProperties(), racewit.agentOption(run.traces(), build));
            run.begin();
            watch(session.getRequest(), racewit, run);
        } else {
            // Surefire would pass an @{argLine} that nothing defines on to the JVM.
            project.getProperties().putIfAbsent("argLine", "");
        }
    }

    /** A forked lifecycle prepares the agent again, and keeps the first watch. */
    private void watch(MavenExecutionRequest build, Racewit racewit, TestRun run) {
        synchronized (build) {
            if (testWatch() == null) {
                ExecutionListener next = Objects.requireNonNullElse(build.getExecutionListener(),
                        new AbstractExecutionListener());
                build.setExecutionListener(new TestWatch(next, project, racewit, run, leaveOut, getLog()));
                project.setContextValue(TestWatch.class.getName(), build.getExecutionListener());
            }
        }
    }
}
