package racewit.runtime;

import java.util.List;
import jdk.internal.misc.VM;

/**
 * How a replay differs when it is of a test.
 *
 * <p>A stored witness is forced in the middle of a suite, mostly on code that has been fixed. It must then give way
 * soon, before the test's own time-outs, and leave its outcome to the test.
 */
final class TestReplay {
    /** In nanoseconds: how long a stored witness holds threads while those that it waits for are blocked, or run. */
    static final long STALL = 200_000_000;
    static final long PATIENCE = 2_000_000_000;

    private static volatile boolean stored;
    private static volatile String outcome;

    private TestReplay() {
    }

    /** Forces a stored witness on the test that this thread runs. The Rust side calls it, and the next. */
    static void force(long[] words, String[] texts, String test) {
        stored = true;
        outcome = "";
        Replay.start(words, texts, Role.TEST, test);
    }

    /** Ends that replay, and says how it went. */
    static String release() {
        if (!stored) {
            return "";
        }
        Actor actor = Actor.current();
        actor.hide();
        Replay.end("the test ended");
        actor.show();
        actor.strand.role = null;
        stored = false;
        return outcome;
    }

    static boolean isStored() {
        return stored;
    }

    /** Keeps the outcome of a stored witness. Gives false for any other. */
    static boolean takeOutcome(String message) {
        outcome = message;
        return stored;
    }

    /** The option that attaches a debugger, or null. With one, a thread may stand at a breakpoint for any time. */
    static String debugger() {
        String[] options = VM.getRuntimeArguments();
        for (int i = 0; options != null && i < options.length; i++) {
            if (LaunchOptions.isDebugger(options[i])) {
                return options[i];
            }
        }
        return null;
    }

    /** Whether waiting costs nothing: no thread is held, and the test has yet to begin, or will end the replay. */
    static boolean isEarly(Replay replay) {
        for (Role role : replay.roles) {
            if (role.actor != null && role.actor.gated) {
                return false;
            }
        }
        return stored || replay.awaitsTest();
    }

    /** Whether a stored witness waits only for threads that are blocked, as by a lock that the fix has added. */
    static boolean isBlocked(Replay replay) {
        for (Role role : replay.roles) {
            Actor actor = role.actor;
            if (!role.hasRunPrefix() || !role.arrived && List.of(replay.goal).contains(role)) {
                Thread.State state = actor == null ? Thread.State.RUNNABLE : actor.thread.getState();
                if (actor == null || !actor.gated && state != Thread.State.BLOCKED && state != Thread.State.WAITING) {
                    return false;
                }
            }
        }
        return true;
    }
}
