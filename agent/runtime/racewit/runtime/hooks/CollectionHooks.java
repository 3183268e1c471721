package racewit.runtime.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.jdk.Functions;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;

/** What the JDK's collections call. Every part of the JVM uses those, so the first test is all that most calls cost. */
public final class CollectionHooks {
    private CollectionHooks() {
    }

    /** A method of a container with no synchronisation has begun. */
    @ForceInline
    public static void reached(Object container, int id) {
        if (Agent.live && ThreadState.current() instanceof ProgramThread thread && thread.passed != null) {
            reach(thread, container, id);
        }
    }

    @DontInline
    private static void reach(ProgramThread thread, Object container, int id) {
        try {
            if (thread.isVisible()) {
                thread.passed.reach(container, id);
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void derived(Object spliterator, Object source) {
        ProgramThread thread = recorded();
        if (thread != null && spliterator != null) {
            Functions.derive(thread, spliterator, source);
        }
    }

    /** A concurrent collection, or a part of one, is about to run a function. */
    @DontInline
    public static void beforeFunction(Object runner, int id) {
        ProgramThread thread = recorded();
        if (thread != null) {
            Functions.before(thread, runner, Sites.get(id));
        }
    }

    @DontInline
    public static void afterFunction(int id) {
        ProgramThread thread = recorded();
        if (thread != null) {
            Functions.after(thread, Sites.get(id));
        }
    }

    private static ProgramThread recorded() {
        return Agent.live && Agent.recording ? ProgramThread.visible() : null;
    }
}
