package racewit.runtime.hooks.symbolic;

import java.util.Map;
import racewit.runtime.jdk.Threads;
import racewit.runtime.state.ThreadState;

/** What an exploration keeps for one thread of the program. */
final class SymbolicThread {
    final ThreadState thread;
    /** Such as {@code main/0/2}, the third thread that the first child of main started. */
    final String name;
    int forks;

    /** The terms of a call that is beginning, by parameter, each with the key of the method that it is meant for. */
    Term[] arguments = {};
    int[] argumentKeys = {};
    /** The term of a call that is returning, with its method's key and its value. */
    Term result;
    int resultKey;
    long resultBits;
    /** The term of the input that a hook has just given the program. */
    Term input;
    /** The input whose text it has just asked for, if there was none. */
    String missingText;
    /** By place in the code: how many values it has drawn there. */
    Map<String, int[]> draws;

    SymbolicThread(ThreadState thread, String name) {
        this.thread = thread;
        this.name = name;
    }

    /** The current thread's, or null if nobody saw it start. */
    static SymbolicThread current() {
        ThreadState thread = ThreadState.current();
        return thread == null ? null : (SymbolicThread) thread.symbolic;
    }

    /** The current thread's, if what it does is the program's behaviour. */
    static SymbolicThread visible() {
        ThreadState thread = ThreadState.visible();
        return thread == null ? null : (SymbolicThread) thread.symbolic;
    }

    /** Gives one to the main thread and all that come of it. A name says who started it, whatever the schedule. */
    static void enrolFrom(ThreadState main) {
        main.symbolic = new SymbolicThread(main, "main");
        Threads.observer = new Threads.Observer() {
            @Override
            public void forked(ThreadState parent, ThreadState child) {
                if (parent.symbolic instanceof SymbolicThread starter) {
                    parent.hide();
                    child.symbolic = new SymbolicThread(child, starter.name + "/" + starter.forks++);
                    parent.show();
                }
            }
        };
    }
}
