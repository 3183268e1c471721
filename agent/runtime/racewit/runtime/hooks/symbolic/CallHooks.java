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
        SymbolicThread symbolic = inUse ? SymbolicThread.current() : null;
        return symbolic == null || parameter >= symbolic.arguments.length ? null : claim(symbolic, parameter, key);
    }

    /** After a call, for a term that was passed: if it is still there, the method was not followed. */
    public static void passed(Object term, int parameter, int key, int spot) {
        if (term != null && parameter(parameter, key) != null) {
            ExploreNative.loseAt(spot);
        }
    }

    /** As a method returns. */
    public static void give(long bits, Object term, int key) {
        SymbolicThread symbolic = term == null ? null : carrier();
        if (symbolic != null) {
            if (symbolic.result != null) {
                ExploreNative.lose("a result that depended on an input went to code that is not followed");
            }
            symbolic.result = (Term) term;
            symbolic.resultKey = key;
            symbolic.resultBits = bits;
        }
    }

    /** After a call. */
    public static Object result(long bits, int key) {
        SymbolicThread symbolic = inUse ? SymbolicThread.current() : null;
        Term result = symbolic == null ? null : symbolic.result;
        if (result == null || symbolic.resultKey != key || symbolic.resultBits != bits) {
            return null;
        }
        symbolic.result = null;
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
        ProgramThread thread = ProgramThread.visible();
        if (thread != null) {
            Troubles.failedTest(thread, (Throwable) exception);
        }
    }

    private static SymbolicThread carrier() {
        inUse = true;
        SymbolicThread symbolic = SymbolicThread.current();
        if (symbolic == null) {
            ExploreNative.lose("a thread that the JVM started computed with an input");
        }
        return symbolic;
    }

    private static void hold(Term term, int parameter, int key) {
        SymbolicThread symbolic = carrier();
        if (symbolic == null) {
            return;
        }
        if (parameter >= symbolic.arguments.length) {
            symbolic.argumentKeys = Arrays.copyOf(symbolic.argumentKeys, parameter + 1);
            symbolic.arguments = Arrays.copyOf(symbolic.arguments, parameter + 1);
        }
        if (symbolic.arguments[parameter] != null) {
            ExploreNative.lose("an argument that depended on an input did not reach its method");
        }
        symbolic.arguments[parameter] = term;
        symbolic.argumentKeys[parameter] = key;
    }

    private static Term claim(SymbolicThread symbolic, int parameter, int key) {
        Term term = symbolic.arguments[parameter];
        if (term == null || symbolic.argumentKeys[parameter] != key) {
            return null;
        }
        symbolic.arguments[parameter] = null;
        return term;
    }
}
