package racewit.runtime;

import java.util.BitSet;

/** Hands decisions to the Rust side. A term is noted only when a decision needs it. */
final class Notes {
    /** Stands for the number of an operand that has no term. The agent's {@code notes.rs} has the same. */
    static final int CONSTANT = -1;
    private static final BitSet EXHAUSTED = new BitSet();

    /** False in a replay, which gives the program its inputs but does not follow them. */
    static boolean isOpen;

    private Notes() {
    }

    static void decide(int spot, Object left, long leftBits, Object right, long rightBits) {
        if (EXHAUSTED.get(spot)) {
            return;
        }
        if (!Baton.awaitTurn()) {
            ExploreNative.lose("a thread that does not run in turn took a branch on an input");
        }
        synchronized (Notes.class) {
            if (!ExploreNative.decide(spot, number((Term) left), leftBits, number((Term) right), rightBits)) {
                EXHAUSTED.set(spot);
            }
        }
    }

    private static int number(Term term) {
        if (term != null && term.number == CONSTANT) {
            int left = number(term.left);
            term.number = ExploreNative.apply(term.spot, left, term.leftBits, number(term.right), term.rightBits);
        }
        return term == null ? CONSTANT : term.number;
    }
}
