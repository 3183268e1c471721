package racewit.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the deadlocks that really happen. The Rust side calls in when threads have logged nothing for a while. */
final class Deadlocks {
    /** What a check finds. The agent's {@code watchdog.rs} has the same words. */
    private static final String CYCLE = "cycle";
    private static final String STANDSTILL = "standstill";
    /** Blocked threads are looked at one after another, so a cycle counts only if it is still there this much later. */
    private static final int CONFIRMATION_MICROS = 100_000;

    private Deadlocks() {
    }

    /** Notes new cycles in the trace. Gives null if there are none, and otherwise whether any thread can go on. */
    static String check() {
        Actor self = new Actor(Thread.currentThread(), new Strand(), true);
        self.hide();
        self.hasEnded = true;
        List<Blocked> stuck = inCycles(Actors.all());
        if (!stuck.isEmpty()) {
            Native.pause(CONFIRMATION_MICROS);
        }
        boolean isNew = false;
        for (Blocked blocked : stuck) {
            if (!blocked.isSame(Blocked.of(blocked.actor))) {
                return null;
            }
            isNew |= blocked.actor.stuckPosition != blocked.position;
        }
        if (!isNew) {
            return null;
        }
        for (Blocked blocked : stuck) {
            if (blocked.actor.stuckPosition != blocked.position) {
                blocked.actor.stuckPosition = blocked.position;
                blocked.note(self.log);
            }
        }
        self.log.close();
        return isStandstill() ? STANDSTILL : CYCLE;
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

    /** Whether the JVM cannot end, and no thread of the program is left that could interrupt the others. */
    private static boolean isStandstill() {
        boolean keepsJvmAlive = false;
        for (Actor actor : Actors.all()) {
            Thread.State state = actor.thread.getState();
            boolean isStuck = actor.stuckPosition != 0 && actor.stuckPosition == actor.log.position();
            if (!isStuck && state != Thread.State.BLOCKED && state != Thread.State.WAITING) {
                return false;
            }
            keepsJvmAlive |= !actor.thread.isDaemon();
        }
        return keepsJvmAlive;
    }
}
