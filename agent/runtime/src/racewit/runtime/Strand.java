package racewit.runtime;

import java.util.Arrays;

/** A thread, a class initialiser or a test. It counts its own steps, so that their names hold on any thread. */
final class Strand {
    private static final long[] NO_CLASSES = {};

    final Visits visits = new Visits();
    /** Its part in the replay, if it has one. */
    Role role;
    /** How many threads it has started. */
    int forks;

    private long[] usedClasses = NO_CLASSES;

    /** A started thread comes after every class initialiser that this strand has waited for. */
    Strand child() {
        Strand child = new Strand();
        child.usedClasses = usedClasses.clone();
        return child;
    }

    boolean hasUsed(int classIndex) {
        long[] used = usedClasses;
        return classIndex >>> 6 < used.length && (used[classIndex >>> 6] & 1L << classIndex) != 0;
    }

    void use(int classIndex) {
        if (classIndex >>> 6 >= usedClasses.length) {
            usedClasses = Arrays.copyOf(usedClasses, (classIndex >>> 6) + 1);
        }
        usedClasses[classIndex >>> 6] |= 1L << classIndex;
    }

    /** In a replay, waits for this step's turn. */
    void before(Site site, int visit, Shadow subject, long slot) {
        if (role != null) {
            role.before(site, visit, subject, slot);
        } else if (Agent.serial) {
            Baton.step();
        }
    }

    /** In a replay, says that this step has happened. */
    void after(Site site, int visit) {
        if (role != null) {
            role.after(site, visit);
        } else if (Agent.serial) {
            Baton.step();
        }
    }
}
