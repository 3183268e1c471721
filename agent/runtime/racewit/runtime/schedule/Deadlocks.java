package racewit.runtime.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import racewit.runtime.record.Log;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Actors;
import racewit.runtime.vm.Native;

/** Finds the threads that really wait for each other in a cycle. */
final class Deadlocks {
    /** Blocked threads are looked at one after another, so a cycle counts only if it is still there this much later. */
    private static final int CONFIRMATION_MICROS = 100_000;

    private Deadlocks() {
    }

    /** Notes new cycles in a log, and gives whether there were any. */
    static boolean noteNew(Log log) {
        List<Blocked> stuck = inCycles(Actors.all());
        if (!stuck.isEmpty()) {
            Native.pause(CONFIRMATION_MICROS);
        }
        boolean isNew = false;
        for (Blocked blocked : stuck) {
            if (!blocked.isSame(Blocked.of(blocked.actor))) {
                return false;
            }
            isNew |= blocked.actor.stuckPosition != blocked.position;
        }
        for (Blocked blocked : stuck) {
            if (blocked.actor.stuckPosition != blocked.position) {
                blocked.actor.stuckPosition = blocked.position;
                blocked.note(log);
            }
        }
        return isNew;
    }

    private static List<Blocked> inCycles(Actor[] actors) {
        Map<Actor, Blocked> unvisited = new HashMap<>();
        for (Actor actor : actors) {
            unvisited.put(actor, Blocked.of(actor));
        }
        List<Blocked> stuck = new ArrayList<>();
        for (Actor actor : actors) {
            List<Blocked> path = new ArrayList<>();
            Actor end = actor;
            for (Blocked link = unvisited.remove(end); link != null; link = unvisited.remove(end)) {
                path.add(link);
                end = link.blocker;
            }
            for (int i = 0; i < path.size() - 1; i++) {
                if (path.get(i).actor == end) {
                    stuck.addAll(path.subList(i, path.size()));
                }
            }
        }
        return stuck;
    }
}
