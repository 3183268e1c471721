package racewit.runtime.state;

import racewit.runtime.vm.Bag;

/** The actors whose threads have not ended, by number. */
public final class Actors {
    private static final int BUCKETS = 1 << 12;
    private static final Actor[] TABLE = new Actor[BUCKETS];

    private Actors() {
    }

    public static synchronized void add(Actor actor) {
        actor.next = TABLE[actor.number % BUCKETS];
        TABLE[actor.number % BUCKETS] = actor;
    }

    public static synchronized void remove(Actor actor) {
        Actor before = TABLE[actor.number % BUCKETS];
        if (before == actor) {
            TABLE[actor.number % BUCKETS] = actor.next;
        } else {
            while (before.next != actor) {
                before = before.next;
            }
            before.next = actor.next;
        }
        actor.next = null;
    }

    /** Null if there is none. */
    public static synchronized Actor numbered(int number) {
        Actor actor = TABLE[number % BUCKETS];
        while (actor != null && actor.number != number) {
            actor = actor.next;
        }
        return actor;
    }

    public static synchronized Actor[] all() {
        Bag<Actor> found = new Bag<>();
        for (Actor first : TABLE) {
            for (Actor actor = first; actor != null; actor = actor.next) {
                found.add(actor);
            }
        }
        Actor[] all = new Actor[found.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = found.get(i);
        }
        return all;
    }
}
