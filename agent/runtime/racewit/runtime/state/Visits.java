package racewit.runtime.state;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;

/**
 * How often a logical thread has been at each place. The counts lie in pages, since most logical threads see few
 * places. Once it has taken enough steps to pay for that, they move to one table, which is quicker to reach.
 */
public final class Visits {
    static final int[] NO_TABLE = {};

    private static final int PAGE_BITS = 6;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    private static final int STEPS_PER_COUNT = 4;
    /** Unused counts at each end of an array keep it out of the cache lines of other threads' arrays. */
    private static final int MARGIN = 12;
    private static final long FIRST_COUNT = Native.arrayBase(int[].class) + MARGIN * Integer.BYTES;
    private static final int[][] NO_PAGES = {};

    /** It has the first places, and the pages have the rest. */
    int[] table = NO_TABLE;

    private int[][] pages = NO_PAGES;
    /** How many steps have gone to the pages since the table was made. */
    private int paged;

    @ForceInline
    static boolean has(int[] counts, int index) {
        return index < counts.length - 2 * MARGIN;
    }

    /** Adds to a count that the array has, and gives the sum. */
    @ForceInline
    static int add(int[] counts, int index, int times) {
        long offset = FIRST_COUNT + (long) index * Integer.BYTES;
        int count = Memory.UNSAFE.getInt(counts, offset) + times;
        Memory.UNSAFE.putInt(counts, offset, count);
        return count;
    }

    /** Counts so many visits, and gives the last one's number. */
    int add(int place, int times) {
        if (has(table, place)) {
            return add(table, place, times);
        }
        int index = place >>> PAGE_BITS;
        int[] page = index < pages.length && pages[index] != null ? pages[index] : addPage(index);
        int count = add(page, place & PAGE_SIZE - 1, times);
        if (++paged / STEPS_PER_COUNT > pages.length * PAGE_SIZE) {
            moveToTable();
        }
        return count;
    }

    /** Another thread may ask. */
    public int at(int place) {
        int[] first = table;
        int[][] rest = pages;
        if (has(first, place)) {
            return first[MARGIN + place];
        }
        int[] page = place >>> PAGE_BITS < rest.length ? rest[place >>> PAGE_BITS] : null;
        return page == null ? 0 : page[MARGIN + (place & PAGE_SIZE - 1)];
    }

    @DontInline
    private int[] addPage(int index) {
        if (index >= pages.length) {
            pages = Arrays.copyOf(pages, index + 4);
        }
        pages[index] = new int[PAGE_SIZE + 2 * MARGIN];
        return pages[index];
    }

    @DontInline
    private void moveToTable() {
        paged = 0;
        int[] larger = Arrays.copyOf(table, pages.length * PAGE_SIZE + 2 * MARGIN);
        for (int index = 0; index < pages.length; index++) {
            if (pages[index] != null) {
                System.arraycopy(pages[index], MARGIN, larger, MARGIN + index * PAGE_SIZE, PAGE_SIZE);
            }
        }
        Memory.UNSAFE.storeFence();
        table = larger;
        for (int index = 0; index < pages.length; index++) {
            pages[index] = null;
        }
    }
}
