package racewit.runtime.hooks.symbolic;

import java.util.Map;
import racewit.runtime.jdk.Threads;
import racewit.runtime.state.Actor;

/** What an exploration keeps for one thread of the program. */
final class Member {
    final Actor actor;
    /** Such as {@code main/0/2}, the third thread that the first child of main started. */
    final String name;
    int forks;

    /** The terms of a call that is beginning, by parameter, each with the key of the method that it is meant for. */
    Term[] arguments = {};
    int[] argumentKeys = {};
    /** The term of a call that is returning, with its method's key and its value. */
    Term result;
    int resultKey;
    long resultBits;
    /** The term of the input that a hook has just given the program. */
    Term input;
    /** The input whose text it has just asked for, if there was none. */
    String missingText;
    /** By place in the code: how many values it has drawn there. */
    Map<String, int[]> draws;

    Member(Actor actor, String name) {
        this.actor = actor;
        this.name = name;
    }

    /** The current thread's, or null if nobody saw it start. */
    static Member current() {
        Actor actor = Actor.current();
        return actor == null ? null : (Member) actor.symbolic;
    }

    /** The current thread's, if what it does is the program's behaviour. */
    static Member visible() {
        Actor actor = Actor.visible();
        return actor == null ? null : (Member) actor.symbolic;
    }

    /** Gives one to the main thread and all that come of it. A name says who started it, whatever the schedule. */
    static void enrolFrom(Actor main) {
        main.symbolic = new Member(main, "main");
        Threads.observer = new Threads.Observer() {
            @Override
            public void forked(Actor parent, Actor child) {
                if (parent.symbolic instanceof Member starter) {
                    parent.hide();
                    child.symbolic = new Member(child, starter.name + "/" + starter.forks++);
                    parent.show();
                }
            }
        };
    }
}
