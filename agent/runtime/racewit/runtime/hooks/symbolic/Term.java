package racewit.runtime.hooks.symbolic;

import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/** How a value follows from the inputs. Followed code keeps one beside each value that does, and null otherwise. */
final class Term {
    /** Deeper terms come from loops, and are more than the solver would manage. */
    private static final int MAX_DEPTH = 400;

    final int spot;
    /** An operand with no term is a constant, and has only its bits. */
    final Term left;
    final long leftBits;
    final Term right;
    final long rightBits;
    /** Its number in the notes, once it is there. {@link Decisions} guards it. */
    int number = InputSources.NO_TERM;

    private final int depth;

    /** An input, which is in the notes from the start. */
    Term(int number) {
        this(0, null, 0, null, 0);
        this.number = number;
    }

    private Term(int spot, Term left, long leftBits, Term right, long rightBits) {
        this.spot = spot;
        this.left = left;
        this.leftBits = leftBits;
        this.right = right;
        this.rightBits = rightBits;
        depth = 1 + Math.max(left == null ? 0 : left.depth, right == null ? 0 : right.depth);
    }

    /** The result of the operation at a spot. */
    static Term of(int spot, Object left, long leftBits, Object right, long rightBits) {
        Term term = new Term(spot, (Term) left, leftBits, (Term) right, rightBits);
        if (term.depth <= MAX_DEPTH) {
            return term;
        }
        ExploreNative.loseAt(spot);
        return null;
    }
}
