package dev.racewit.maven;

import dev.racewit.core.Racewit;
import dev.racewit.core.RacewitException;
import dev.racewit.core.Settings;
import dev.racewit.core.TestRun;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;

/**
 * Follows each execution of a module's tests, so that none goes unchecked: not one that comes after
 * {@code racewit:check}, nor one that fails and so stops Maven before that, just when its report is wanted most.
 */
final class TestWatch extends Relay {
    private final MavenProject module;
    private final TestRun run;
    private final List<String> leaveOut;
    private final Log log;
    private final List<File> checked = new ArrayList<>();
    /** With the settings of the latest goal. */
    private Racewit racewit;
    private boolean hasChecked;
    private boolean hasFailed;
    /** When the running execution began, and how many traces there were then. */
    private long began;
    private int tracesBefore;
    /** The module's properties with the agent, while an execution that is left out runs without. */
    private Properties withAgent;

    TestWatch(ExecutionListener next, MavenProject module, Racewit racewit, TestRun run, List<String> leaveOut,
            Log log) {
        super(next);
        this.module = module;
        this.racewit = racewit;
        this.run = run;
        this.leaveOut = leaveOut;
        this.log = log;
    }

    /** Reports on the traces that no check has had yet. From now on, that follows each execution. */
    void check(Racewit configured) {
        racewit = configured;
        List<File> unchecked = new ArrayList<>(run.recorded());
        unchecked.removeAll(checked);
        checked.addAll(unchecked);
        boolean isFirst = !hasChecked;
        hasChecked = true;
        if (isFirst || !unchecked.isEmpty()) {
            racewit.check(List.of(run), unchecked, true, log::info);
        }
    }

    @Override
    public void mojoStarted(ExecutionEvent event) {
        super.mojoStarted(event);
        if (runsTests(event)) {
            began = System.currentTimeMillis();
            tracesBefore = run.recorded().size();
            if (leaveOut.contains(event.getMojoExecution().getExecutionId())) {
                log.info(Settings.leftOut(event.getMojoExecution().getExecutionId()));
                withAgent = (Properties) module.getProperties().clone();
                Surefire.removeAgent(module);
            }
        }
    }

    @Override
    public void mojoSucceeded(ExecutionEvent event) {
        if (runsTests(event) && !putAgentBack()) {
            try {
                MojoExecution execution = event.getMojoExecution();
                racewit.requireWatched(run, run.recorded().size() == tracesBefore && run.ranTestsSince(began));
                if (hasChecked && !Surefire.isJudgedLater(module, execution, event.getSession().getGoals())) {
                    check(racewit);
                }
            } catch (RacewitException failure) {
                hasFailed = true;
                TestWatch.<RuntimeException>fail(new MojoFailureException(failure.getMessage(), failure));
            }
        }
        super.mojoSucceeded(event);
    }

    /** The build is failing already, with the tests' own message. */
    @Override
    public void mojoFailed(ExecutionEvent event) {
        if (runsTests(event) && !putAgentBack() && !hasFailed) {
            try {
                check(racewit);
            } catch (RacewitException failure) {
                log.error(failure.getMessage());
            }
        }
        super.mojoFailed(event);
    }

    /** Gives whether the execution that has ended was left out. */
    private boolean putAgentBack() {
        boolean wasLeftOut = withAgent != null;
        if (wasLeftOut) {
            module.getProperties().putAll(withAgent);
            withAgent = null;
        }
        return wasLeftOut;
    }

    private boolean runsTests(ExecutionEvent event) {
        return event.getProject() == module && Surefire.runs(event.getMojoExecution());
    }

    /** A listener declares no exception, but Maven tells it of a success where it still catches the goal's. */
    @SuppressWarnings("unchecked")
    private static <E extends Exception> void fail(Exception failure) throws E {
        throw (E) failure;
    }
}
