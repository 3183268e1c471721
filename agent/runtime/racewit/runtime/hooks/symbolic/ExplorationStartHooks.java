package racewit.runtime.hooks.symbolic;

import racewit.runtime.record.ArrayLoop;
import racewit.runtime.schedule.serial.SerialScheduler;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Starts a run that {@code racewit explore} makes, or the replay of one with its inputs. The classes of this folder are
 * defined in no other JVM.
 *
 * <p>A mocking agent can rewrite the JDK's collections so that they call back into the hooks. So whatever uses them
 * here hides its thread first.
 */
public final class ExplorationStartHooks {
    private ExplorationStartHooks() {
    }

    /** Called on the main thread. Takes the inputs' names and values, and how the varied ones' names start. */
    public static void start(String[] names, String[] values, String[] varied, boolean searching, boolean serial) {
        ThreadState thread = ThreadState.current();
        thread.hide();
        try {
            ExploreNative.link();
            Class<?>[] eager = {Decisions.class, HeapTerms.class, RandomInputs.class, TextInputs.class};
            for (Class<?> type : eager) {
                Memory.UNSAFE.ensureClassInitialized(type);
            }
            InputChoices.choose(names, values, varied);
            Decisions.isOpen = searching;
            SymbolicThread.enrolFrom(thread);
            ArrayLoop.isOff = true;
            if (serial) {
                SerialScheduler.begin(thread);
            }
        } finally {
            thread.show();
        }
    }
}
