package racewit.runtime.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import racewit.runtime.record.Log;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Native;

/** Finds the threads that really wait for each other in a cycle. */
final class Deadlocks {
    /** Blocked threads are looked at one after another, so a cycle counts only if it is still there this much later. */
    private static final int CONFIRMATION_MICROS = 100_000;

    private Deadlocks() {
    }

    /** Notes new cycles in a log, and gives whether there were any. */
    static boolean noteNew(Log log) {
        List<Blocked> stuck = inCycles(ThreadTable.all());
        if (!stuck.isEmpty()) {
            Native.pause(CONFIRMATION_MICROS);
        }
        boolean isNew = false;
        for (Blocked blocked : stuck) {
            if (!blocked.isSame(Blocked.of(blocked.thread))) {
                return false;
            }
            isNew |= blocked.thread.stuckPosition != blocked.position;
        }
        for (Blocked blocked : stuck) {
            if (blocked.thread.stuckPosition != blocked.position) {
                blocked.thread.stuckPosition = blocked.position;
                blocked.note(log);
            }
        }
        return isNew;
    }

    private static List<Blocked> inCycles(ThreadState[] threads) {
        Map<ThreadState, Blocked> unvisited = new HashMap<>();
        for (ThreadState thread : threads) {
            unvisited.put(thread, Blocked.of(thread));
        }
        List<Blocked> stuck = new ArrayList<>();
        for (ThreadState thread : threads) {
            List<Blocked> path = new ArrayList<>();
            ThreadState end = thread;
            for (Blocked link = unvisited.remove(end); link != null; link = unvisited.remove(end)) {
                path.add(link);
                end = link.blocker;
            }
            for (int i = 0; i < path.size() - 1; i++) {
                if (path.get(i).thread == end) {
                    stuck.addAll(path.subList(i, path.size()));
                }
            }
        }
        return stuck;
    }
}
