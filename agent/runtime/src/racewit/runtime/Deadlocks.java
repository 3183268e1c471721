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

    /** The first of the threads that have an open log. */
    private static Actor first;

    private Deadlocks() {
    }

    static synchronized void watch(Actor actor) {
        actor.next = first;
        if (first != null) {
            first.previous = actor;
        }
        first = actor;
    }

    static synchronized void forget(Actor actor) {
        if (actor.next != null) {
            actor.next.previous = actor.previous;
        }
        if (actor.previous != null) {
            actor.previous.next = actor.next;
        } else {
            first = actor.next;
        }
        actor.previous = null;
        actor.next = null;
    }

    /** Notes new cycles in the trace. Gives null if there are none, and otherwise whether any thread can go on. */
    static String check() {
        Actor self = new Actor(Thread.currentThread(), new Strand(), true);
        self.hide();
        self.hasEnded = true;
        Map<Integer, Actor> actors = watched();
        List<Blocked> stuck = inCycles(actors);
        if (!stuck.isEmpty()) {
            Native.pause(CONFIRMATION_MICROS);
        }
        boolean isNew = false;
        for (Blocked blocked : stuck) {
            if (!blocked.isSame(Blocked.of(blocked.actor, actors))) {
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
        return isStandstill(stuck) ? STANDSTILL : CYCLE;
    }

    private static synchronized Map<Integer, Actor> watched() {
        Map<Integer, Actor> actors = new HashMap<>();
        for (Actor actor = first; actor != null; actor = actor.next) {
            actors.put(actor.number, actor);
        }
        return actors;
    }

    private static List<Blocked> inCycles(Map<Integer, Actor> actors) {
        Map<Actor, Blocked> unvisited = new HashMap<>();
        for (Actor actor : actors.values()) {
            unvisited.put(actor, Blocked.of(actor, actors));
        }
        List<Blocked> stuck = new ArrayList<>();
        for (Actor actor : actors.values()) {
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

    /** Whether no thread of the program is left that could interrupt the others, or end the JVM. */
    private static boolean isStandstill(List<Blocked> stuck) {
        Map<Integer, Actor> others = watched();
        boolean keepsJvmAlive = false;
        for (Actor actor : others.values()) {
            keepsJvmAlive |= !actor.thread.isDaemon();
        }
        for (Blocked blocked : stuck) {
            others.remove(blocked.actor.number);
        }
        for (Actor actor : others.values()) {
            Thread.State state = actor.thread.getState();
            if (state != Thread.State.BLOCKED && state != Thread.State.WAITING) {
                return false;
            }
        }
        return keepsJvmAlive;
    }
}
