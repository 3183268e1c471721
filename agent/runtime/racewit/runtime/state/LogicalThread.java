package racewit.runtime.state;

import java.util.Arrays;
import racewit.runtime.vm.PlanAim;

/** A thread, a class initialiser or a test. It counts its own steps, so that their names hold on any thread. */
public final class LogicalThread {
    private static final long[] NO_CLASSES = {};

    public final Visits visits = new Visits();
    /** Null unless a plan has a part for it. */
    public Steering steering;
    /** How many threads it has started. */
    public int forks;

    /** Stands for who started it, and who started that one. */
    public long lineage = PlanAim.ROOT;

    private long[] usedClasses = NO_CLASSES;

    /** A started thread comes after every class initialiser that this logical thread has waited for. */
    public LogicalThread child() {
        LogicalThread child = new LogicalThread();
        child.lineage = lineage * PlanAim.GENERATION + forks + 1;
        child.usedClasses = usedClasses.clone();
        return child;
    }

    public boolean hasUsed(int classIndex) {
        long[] used = usedClasses;
        return classIndex >>> 6 < used.length && (used[classIndex >>> 6] & 1L << classIndex) != 0;
    }

    public void forgetUse(int classIndex) {
        if (hasUsed(classIndex)) {
            usedClasses[classIndex >>> 6] &= ~(1L << classIndex);
        }
    }

    public void use(int classIndex) {
        if (classIndex >>> 6 >= usedClasses.length) {
            usedClasses = Arrays.copyOf(usedClasses, (classIndex >>> 6) + 1);
        }
        usedClasses[classIndex >>> 6] |= 1L << classIndex;
    }
}
