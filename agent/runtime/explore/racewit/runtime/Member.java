package racewit.runtime;

import java.util.Map;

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
    /** Null unless the thread runs only in its turn. */
    Runner runner;

    Member(Actor actor, String name) {
        this.actor = actor;
        this.name = name;
    }

    /** The current thread's, or null if nobody saw it start. */
    static Member current() {
        Actor actor = Actor.current();
        return actor == null ? null : actor.member;
    }

    /** The current thread's, if what it does is the program's behaviour. */
    static Member visible() {
        Actor actor = Actor.visible();
        return actor == null ? null : actor.member;
    }

    Thread.State state() {
        return Actor.current().stateOf(actor);
    }
}
