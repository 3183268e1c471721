package racewit.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A witness that is being forced: its roles, and who plays them. The {@link Director} brings about its finding. */
final class Replay {
    /** The replay that is running, or the last one. */
    private static volatile Replay current;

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
    private final Director director;
    private volatile boolean over;
    private boolean settled;
    private volatile String outcomeAtExit;

    /** Reads what the agent's {@code plan.rs} wrote. */
    private Replay(long[] words, String[] texts) {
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

    /** Begins to force a plan. The current thread's strand plays the role with this origin and name. */
    static void start(long[] words, String[] texts, int origin, String name) {
        Actor actor = Actor.current();
        actor.hide();
        try {
            Replay replay = new Replay(words, texts);
            Agent.replaying = true;
            current = replay;
            cast(actor, origin, name);
            replay.director.begin();
        } finally {
            actor.show();
        }
    }

    /** Gives a strand that has just begun its role, if the plan has one for it. */
    static void cast(Actor actor, int origin, String name) {
        Replay replay = current;
        if (replay != null && !replay.over) {
            replay.assign(actor, origin + " " + name);
            if (origin == Role.INITIALISER) {
                replay.director.initialiserBegins(actor);
            }
        }
    }

    static void castChild(Actor parent, Actor child, int ordinal) {
        Replay replay = current;
        if (replay != null && !replay.over) {
            replay.assign(child, Role.CHILD + " " + replay.indices.get(parent.strand.role) + "/" + ordinal);
        }
    }

    private synchronized void assign(Actor actor, String origin) {
        if (actor.scope == null || actors.isEmpty()) {
            actors.add(actor);
        }
        Role role = uncast.remove(origin);
        if (role != null) {
            role.actor = actor;
            actor.strand.role = role;
            actor.refresh();
        }
    }

    /** The fast path of a replay that is not recorded: an access that is no checkpoint is only counted. */
    static boolean skips(Site site) {
        Actor actor = Actor.visible();
        if (actor == null || !isFree(actor, site, 1)) {
            return false;
        }
        actor.visit(site);
        return true;
    }

    /** Whether a thread's next so many steps at a site need only be counted. */
    static boolean isFree(Actor actor, Site site, int steps) {
        Role role = actor.strand.role;
        return (actor.call == null || actor.call.calledBack) && (role == null || role.isFree(site, steps));
    }

    /** While a plan steers the caller, waits for a thread that was seen to have ended. Gives whether it did. */
    static boolean awaitEnd(Actor caller, Thread thread) {
        Role role = caller.strand.role;
        if (role == null || !role.isScheduled() || Actor.of(thread) == null) {
            return false;
        }
        caller.hide();
        caller.gated = true;
        while (thread.isAlive() && role.isScheduled()) {
            Role.nap(200_000);
        }
        caller.gated = false;
        caller.show();
        return !thread.isAlive();
    }

    /** Ends the running replay, if its outcome is still open. */
    static void abandon(String why) {
        Replay replay = current;
        if (replay != null && replay.outcomeAtExit != null) {
            replay.settle(false, replay.outcomeAtExit);
        } else if (replay != null) {
            replay.leave(replay.laggard(), why);
        }
    }

    /** Like {@link #abandon}, and no thread stays held for a finding that was reached. */
    static void end(String why) {
        abandon(why);
        current.release();
    }

    /** Whether one of the plan's tests has yet to begin. */
    synchronized boolean awaitsTest() {
        for (String origin : uncast.keySet()) {
            if (origin.startsWith(Role.TEST + " ")) {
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
