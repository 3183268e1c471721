package racewit.runtime.schedule;

import racewit.runtime.record.LoggedThread;
import racewit.runtime.state.LogicalThread;

/** The agent's own threads, of which nothing is recorded. */
public final class AgentThreads {
    private AgentThreads() {
    }

    /** The caller has hidden its thread. */
    public static void start(Runnable task) {
        Thread thread = create(task);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        claim(thread);
        thread.start();
    }

    public static Thread create(Runnable task) {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        return new Thread(system, task, "racewit-replay", 0, false);
    }

    static LoggedThread claim(Thread thread) {
        LoggedThread own = new LoggedThread(thread, new LogicalThread(), true);
        own.hide();
        own.hasEnded = true;
        own.attach();
        return own;
    }
}
