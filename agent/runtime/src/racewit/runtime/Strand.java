package racewit.runtime;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;

/** A thread, a class initialiser or a test. It counts its own steps, so that their names hold on any thread. */
final class Strand {
    private static final int PAGE_BITS = 6;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    /** Unused counts at each end of a page keep it out of the cache lines of other threads' pages. */
    private static final int MARGIN = 12;
    private static final long FIRST_COUNT = Native.arrayBase(int[].class) + MARGIN * Integer.BYTES;
    private static final int[][] NO_PAGES = {};
    private static final long[] NO_CLASSES = {};

    /** Its part in the replay, if it has one. */
    Role role;
    /** How many threads it has started. */
    int forks;

    private int[][] visits = NO_PAGES;
    private long[] usedClasses = NO_CLASSES;

    /** A started thread comes after every class initialiser that this strand has waited for. */
    Strand child() {
        Strand child = new Strand();
        child.usedClasses = usedClasses.clone();
        return child;
    }

    /** Counts a visit, and gives its number. */
    int visit(Site site) {
        return visit(site, 1);
    }

    /** Counts so many visits, and gives the last one's number. */
    int visit(Site site, int times) {
        int[][] pages = visits;
        int index = site.place >>> PAGE_BITS;
        int[] page = index < pages.length ? pages[index] : null;
        page = page != null ? page : addPage(index);
        // All pages have one length, which the JIT cannot know.
        long offset = FIRST_COUNT + (long) (site.place & PAGE_MASK) * Integer.BYTES;
        int count = Memory.UNSAFE.getInt(page, offset) + times;
        Memory.UNSAFE.putInt(page, offset, count);
        return count;
    }

    /** How many visits it has counted. Another thread may ask. */
    int visits(Site site) {
        int[][] pages = visits;
        int index = site.place >>> PAGE_BITS;
        return index < pages.length && pages[index] != null ? pages[index][MARGIN + (site.place & PAGE_MASK)] : 0;
    }

    /** Counts two visits, for a step with two halves, and gives the first one's number. */
    int visitTwice(Site site) {
        return visit(site, 2) - 1;
    }

    @DontInline
    private int[] addPage(int index) {
        if (index >= visits.length) {
            visits = Arrays.copyOf(visits, index + 4);
        }
        visits[index] = new int[PAGE_MASK + 1 + 2 * MARGIN];
        return visits[index];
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
