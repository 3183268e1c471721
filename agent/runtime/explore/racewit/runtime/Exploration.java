package racewit.runtime;

/**
 * A run that {@code racewit explore} makes, or the replay of one with its inputs. The classes of this folder are
 * defined in no other JVM.
 *
 * <p>A mocking agent can rewrite the JDK's collections so that they call back into the hooks. So whatever uses them
 * here hides its thread first.
 */
final class Exploration {
    private Exploration() {
    }

    /** Called on the main thread. {@code inputs} has each input's name and then its value. */
    static void start(String[] inputs, int sources, boolean searching, boolean serial) {
        Actor actor = Actor.current();
        actor.hide();
        try {
            ExploreNative.link();
            Class<?>[] eager = {Notes.class, Heap.class, Draws.class, Texts.class, Baton.class};
            for (Class<?> type : eager) {
                Memory.UNSAFE.ensureClassInitialized(type);
            }
            Origins.choose(inputs, sources);
            Notes.isOpen = searching;
            Member main = enrol(actor, "main");
            Agent.exploring = true;
            if (serial) {
                Baton.begin(main);
                Director.startDaemon(new Steward());
            }
        } finally {
            actor.show();
        }
    }

    /** A thread is named by who started it, which does not depend on the schedule. */
    static void forked(Actor parent, Actor child) {
        Member starter = parent.member;
        if (starter != null) {
            parent.hide();
            Baton.admit(enrol(child, starter.name + "/" + starter.forks++));
            parent.show();
        }
    }

    /** Called as the JVM ends, on the thread that ends it. */
    static void stop() {
        Baton.abandon();
    }

    private static Member enrol(Actor actor, String name) {
        actor.member = new Member(actor, name);
        return actor.member;
    }
}
