package racewit.runtime.hooks.symbolic;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.record.Troubles;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Carries terms into calls and out of them. Code that is not followed may stand between the two sides, so each term
 * goes with a key, made from the name and the descriptor of the method that it is meant for.
 */
public final class CallHooks {
    /** Whether any term has been carried yet. Until then, no hook needs to look at its thread. */
    private static boolean inUse;

    private CallHooks() {
    }

    /** Before a call. */
    public static void pass(Object term, int parameter, int key) {
        if (term != null) {
            hold((Term) term, parameter, key);
        }
    }

    /** As a method begins. */
    public static Object parameter(int parameter, int key) {
        Member member = inUse ? Member.current() : null;
        return member == null || parameter >= member.arguments.length ? null : claim(member, parameter, key);
    }

    /** After a call, for a term that was passed: if it is still there, the method was not followed. */
    public static void passed(Object term, int parameter, int key, int spot) {
        if (term != null && parameter(parameter, key) != null) {
            ExploreNative.loseAt(spot);
        }
    }

    /** As a method returns. */
    public static void give(long bits, Object term, int key) {
        Member member = term == null ? null : carrier();
        if (member != null) {
            if (member.result != null) {
                ExploreNative.lose("a result that depended on an input went to code that is not followed");
            }
            member.result = (Term) term;
            member.resultKey = key;
            member.resultBits = bits;
        }
    }

    /** After a call. */
    public static Object result(long bits, int key) {
        Member member = inUse ? Member.current() : null;
        Term result = member == null ? null : member.result;
        if (result == null || member.resultKey != key || member.resultBits != bits) {
            return null;
        }
        member.result = null;
        return result;
    }

    public static void sleeps(long millis) {
        sleepsIn(TimeUnit.MILLISECONDS, millis);
    }

    public static void sleepsIn(Object unit, long time) {
        if (unit != null) {
            Scheduling.get().sleeps(((TimeUnit) unit).toNanos(time));
        }
    }

    public static void yields() {
        Scheduling.get().yields();
    }

    /** An exception is leaving a test method. */
    public static void failsTest(Object exception) {
        ProgramThread actor = ProgramThread.visible();
        if (actor != null) {
            Troubles.failedTest(actor, (Throwable) exception);
        }
    }

    private static Member carrier() {
        inUse = true;
        Member member = Member.current();
        if (member == null) {
            ExploreNative.lose("a thread that the JVM started computed with an input");
        }
        return member;
    }

    private static void hold(Term term, int parameter, int key) {
        Member member = carrier();
        if (member == null) {
            return;
        }
        if (parameter >= member.arguments.length) {
            member.argumentKeys = Arrays.copyOf(member.argumentKeys, parameter + 1);
            member.arguments = Arrays.copyOf(member.arguments, parameter + 1);
        }
        if (member.arguments[parameter] != null) {
            ExploreNative.lose("an argument that depended on an input did not reach its method");
        }
        member.arguments[parameter] = term;
        member.argumentKeys[parameter] = key;
    }

    private static Term claim(Member member, int parameter, int key) {
        Term term = member.arguments[parameter];
        if (term == null || member.argumentKeys[parameter] != key) {
            return null;
        }
        member.arguments[parameter] = null;
        return term;
    }
}
