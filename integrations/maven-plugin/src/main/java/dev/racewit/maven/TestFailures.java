package dev.racewit.maven;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.project.MavenProject;

/** A test that fails stops Maven before {@code racewit:check}, just when a flaky test's report is wanted most. */
final class TestFailures {
    private TestFailures() {
    }

    /** Has the build run {@code report} if this module's tests fail. Its own listener still hears everything. */
    static void whenAny(MavenExecutionRequest build, MavenProject module, Runnable report) {
        synchronized (build) {
            ExecutionListener own = build.getExecutionListener() != null ? build.getExecutionListener()
                    : new AbstractExecutionListener();
            InvocationHandler relay = (proxy, method, arguments) -> {
                if (method.getName().equals("mojoFailed") && arguments[0] instanceof ExecutionEvent event
                        && event.getProject() == module && Surefire.runs(event.getMojoExecution())) {
                    report.run();
                }
                return method.invoke(own, arguments);
            };
            build.setExecutionListener((ExecutionListener) Proxy.newProxyInstance(
                    ExecutionListener.class.getClassLoader(), new Class<?>[] {ExecutionListener.class}, relay));
        }
    }
}
