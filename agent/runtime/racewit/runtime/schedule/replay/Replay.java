package racewit.runtime.schedule.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import racewit.runtime.state.Actor;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;

/** A witness that is being forced: its roles, and who plays them. The {@link Director} brings about its finding. */
final class Replay {
    /** By place: its key. */
    final long[] keys;
    final Role[] roles;
    /** The roles that meet in the finding. */
    final Role[] goal;
    /** Every thread that has begun since the replay did. */
    final List<Actor> actors = new ArrayList<>();

    private final String[] texts;
    private final Map<String, Role> uncast = new HashMap<>();
    private final Map<Role, Integer> indices = new HashMap<>();
    final Director director;
    private volatile boolean over;
    private boolean settled;
    private volatile String outcomeAtExit;

    /** Reads what the agent's {@code plan.rs} wrote. */
    Replay(long[] words, String[] texts) {
        Reader plan = new Reader(words);
        this.texts = texts;
        director = new Director(this, plan, texts[0], texts[1]);
        keys = new long[plan.nextInt()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = plan.next();
        }
        roles = new Role[plan.nextInt()];
        for (int i = 0; i < roles.length; i++) {
            int at = 2 + keys.length + 2 * i;
            uncast.put(plan.nextInt() + " " + texts[at + 1], roles[i] = new Role(this, texts[at], plan));
            indices.put(roles[i], i);
        }
        goal = new Role[plan.nextInt()];
        for (int i = 0; i < goal.length; i++) {
            goal[i] = roles[plan.nextInt()];
        }
    }

    /** Gives a strand that has just begun its role, if the plan has one for it. */
    void cast(Actor actor, int origin, String name) {
        if (!over) {
            assign(actor, origin + " " + name);
            if (origin == PlanCodes.INITIALISER) {
                director.initialiserBegins(actor);
            }
        }
    }

    void castChild(Actor parent, Actor child, int ordinal) {
        if (!over) {
            assign(child, PlanCodes.CHILD + " " + indices.get(Role.of(parent)) + "/" + ordinal);
        }
    }

    private synchronized void assign(Actor actor, String origin) {
        if (!actor.isInScope() || actors.isEmpty()) {
            actors.add(actor);
        }
        Role role = uncast.remove(origin);
        if (role != null) {
            role.actor = actor;
            actor.strand.steering = role;
            actor.refresh();
        }
    }

    /** Ends it, if its outcome is still open. */
    void abandon(String why) {
        if (outcomeAtExit != null) {
            settle(false, outcomeAtExit);
        } else {
            leave(laggard(), why);
        }
    }

    /** Whether one of the plan's tests has yet to begin. */
    synchronized boolean awaitsTest() {
        for (String origin : uncast.keySet()) {
            if (origin.startsWith(PlanCodes.TEST + " ")) {
                return true;
            }
        }
        return false;
    }

    boolean isOver() {
        return over;
    }

    String label(int place) {
        return texts[2 + place];
    }

    /** Whether the others wait for this role to come further. */
    boolean lags(Role role) {
        return !role.hasRunPrefix() || !role.arrived && List.of(goal).contains(role);
    }

    /** The role that keeps the others waiting. */
    Role laggard() {
        Role behind = null;
        for (Role role : roles) {
            if (!role.hasRunPrefix() && (behind == null || behind.actor == null || behind.awaited() != null)) {
                behind = role;
            }
        }
        for (Role role : goal) {
            behind = behind == null && !role.arrived ? role : behind;
        }
        return behind != null ? behind : goal.length > 0 ? goal[0] : null;
    }

    /**
     * Lets the threads that have no more part in the schedule go on. The others may depend on them in a way that the
     * recording did not show, as through another process. Gives whether there were any.
     */
    boolean freeBystanders() {
        boolean any = false;
        for (Role role : roles) {
            if (role.isBystander() && !role.released) {
                role.released = true;
                role.wake();
                any = true;
            }
        }
        return any;
    }

    /** The run has left the schedule. It goes on freely. */
    void leave(Role role, String how) {
        String where = role == null ? "" : role.actor == null ? "\"" + role.name + "\" never began; "
                : "\"" + role.name + "\" was to take " + role.expectation() + ", but ";
        if (settle(false, "the run left the schedule: " + where + how + director.hint())) {
            release();
        }
    }

    /** Lets every thread go, for a finding that is reached once they are all stuck. */
    void releaseToHang(String otherwise) {
        outcomeAtExit = otherwise;
        release();
    }

    /** Reports the outcome, unless there is one already. Gives whether this is the first. */
    synchronized boolean settle(boolean reached, String message) {
        if (settled) {
            return false;
        }
        settled = true;
        if (!TestReplay.takeOutcome(message)) {
            Native.settle(reached, message);
        }
        return true;
    }

    /** Lets every thread go. */
    void release() {
        over = true;
        Actor self = Actor.current();
        if (self != null) {
            self.hide();
        }
        for (Role role : roles) {
            role.wake();
        }
        if (self != null) {
            self.show();
        }
    }

    /** The words of a plan, and how far they have been read. */
    static final class Reader {
        final long[] words;
        int position;

        Reader(long[] words) {
            this.words = words;
        }

        long next() {
            return words[position++];
        }

        int nextInt() {
            return (int) next();
        }
    }
}
