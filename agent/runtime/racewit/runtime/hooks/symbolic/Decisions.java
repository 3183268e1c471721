package racewit.runtime.hooks.symbolic;

import java.util.BitSet;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/** Hands decisions to the Rust side. A term is noted only when a decision needs it. */
final class Decisions {
    private static final BitSet EXHAUSTED = new BitSet();

    /** False in a replay, which gives the program its inputs but does not follow them. */
    static boolean isOpen;

    private Decisions() {
    }

    static void decide(int spot, Object left, long leftBits, Object right, long rightBits) {
        if (EXHAUSTED.get(spot)) {
            return;
        }
        if (!Scheduling.get().awaitTurn()) {
            ExploreNative.lose("a thread that does not run in turn took a branch on an input");
        }
        synchronized (Decisions.class) {
            if (!ExploreNative.decide(spot, number((Term) left), leftBits, number((Term) right), rightBits)) {
                EXHAUSTED.set(spot);
            }
        }
    }

    private static int number(Term term) {
        if (term != null && term.number == InputSources.NO_TERM) {
            int left = number(term.left);
            term.number = ExploreNative.apply(term.spot, left, term.leftBits, number(term.right), term.rightBits);
        }
        return term == null ? InputSources.NO_TERM : term.number;
    }
}
