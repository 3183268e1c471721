package racewit.runtime.jdk;

import racewit.runtime.state.Agent;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;

/**
 * A look at all of a concurrent map can see a change whose call has yet to return and be logged. So once a map has been
 * looked at so, its changes are announced before they are made.
 */
final class WholeLooks {
    private static final int NAP_MICROS = 100;
    private static final int MAX_NAPS = 1000;

    private WholeLooks() {
    }

    /** The first look waits for the changes that began too early to know of it. */
    static void announce(ProgramThread thread, Shadow collection) {
        boolean isFirst = (collection.extras().asked & NoteFields.AS_A_WHOLE) == 0;
        thread.log.ask(collection, NoteFields.AS_A_WHOLE);
        if (isFirst && Agent.recording && collection.owner != thread.number) {
            Memory.UNSAFE.fullFence();
            for (ThreadState other : ThreadTable.all()) {
                Call call = other != thread && other instanceof ProgramThread program ? program.call : null;
                for (int naps = 0; call != null && naps < MAX_NAPS && isUnderWay(call, collection); naps++) {
                    Native.pause(NAP_MICROS);
                }
            }
        }
    }

    /** One that runs the program's function may take any time, and announces its change after that. */
    private static boolean isUnderWay(Call call, Shadow map) {
        return call.thread.call == call && call.shadow == map && call.binding.operation instanceof MapOperation
                && !call.calledBack;
    }
}
