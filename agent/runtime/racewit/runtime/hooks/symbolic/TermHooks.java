package racewit.runtime.hooks.symbolic;

import racewit.runtime.vm.exploring.ExploreNative;

/**
 * What followed code calls before it computes or branches. A value comes as its bits, and with its term or null.
 * Where no operand has a term, the JIT leaves of each hook only that test.
 */
public final class TermHooks {
    private TermHooks() {
    }

    public static Object computeOne(Object term, int spot) {
        return term == null ? null : Term.of(spot, term, 0, null, 0);
    }

    public static Object computeInts(int a, int b, Object left, Object right, int spot) {
        return left == null && right == null ? null : Term.of(spot, left, a, right, b);
    }

    public static Object compute(long a, long b, Object left, Object right, int spot) {
        return left == null && right == null ? null : Term.of(spot, left, a, right, b);
    }

    /** A comparison with 0, a switch, or an operation that throws for some values. */
    public static void decide(long value, Object term, int spot) {
        if (term != null) {
            Decisions.decide(spot, term, value, null, 0);
        }
    }

    public static void compare(int a, int b, Object left, Object right, int spot) {
        if (left != null || right != null) {
            Decisions.decide(spot, left, a, right, b);
        }
    }

    /** The instruction cannot be modelled. */
    public static void lose(Object term, int spot) {
        if (term != null) {
            ExploreNative.loseAt(spot);
        }
    }
}
