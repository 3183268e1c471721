package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Entry;
import racewit.runtime.vm.Memory;

/**
 * The variables that each site has accessed twice in a {@link Stretch}. A further access changes nothing in the
 * footprint but which was the last, and that is kept here for each site. It is a cache, and may forget any variable.
 *
 * <p>A variable is known by a number: a field by its object's id, and an element by one of a row that its array gets. A
 * slot has a bit for each of 64 numbers, so a walk over many objects stays within the processor's cache.
 */
final class Familiar {
    private static final int NUMBER_BITS = 44;
    private static final int SERIAL_BITS = 16;
    /** A slot's key is the generation, the site's serial, and the numbers but for their lowest bits. */
    private static final int SERIAL_SHIFT = NUMBER_BITS - Entry.BLOCK_BITS;
    private static final long GENERATION = 1L << SERIAL_SHIFT + SERIAL_BITS;
    private static final int SLOTS = 1 << 14;
    private static final int SPREAD = 2531;
    /** A slot is two words. So is a site's last access: its variable's number above the visit, and the progress. */
    private static final long PAIR = 2 * Long.BYTES;
    private static final long LASTS = SLOTS * PAIR;
    /** The table is made after a thread has offered so many accesses for it. */
    private static final int WORTH_A_TABLE = 2048;

    private static int serials;

    /** 0 while nothing counts as familiar. Whoever ends the stretch sets that. */
    volatile long generation;

    private long table;
    private long lastGeneration;
    private int offers;

    /** Whether the site is familiar with the variable. If so, this counts its visit. */
    @ForceInline
    boolean takes(ThreadState thread, Site site, long number) {
        long current = generation;
        if (current == 0) {
            return false;
        }
        long slot = slotOf(site, number);
        if (Memory.UNSAFE.getLong(null, slot) != keyOf(current, site, number)
                || (Memory.UNSAFE.getLong(null, slot + Long.BYTES) >>> number & 1) == 0) {
            return false;
        }
        setLast(site, number, thread.visitBusily(site, 1), ++thread.progress);
        return true;
    }

    /** A stretch opens. */
    void begin() {
        if (table != 0) {
            lastGeneration += GENERATION;
            if (lastGeneration == 0) {
                Memory.UNSAFE.setMemory(table, LASTS, (byte) 0);
                lastGeneration = GENERATION;
            }
            generation = lastGeneration;
        }
    }

    /** Whether it is time to {@link #make} the table. */
    @ForceInline
    boolean isWanted() {
        return table == 0 && offers >= WORTH_A_TABLE;
    }

    /** Memory is used only for the sites that come to it. */
    void make() {
        offers = 0;
        if (Footprint.reserve(LASTS, Footprint.MOST_BYTES_IN_ALL / 2)) {
            table = Memory.UNSAFE.allocateMemory(LASTS + (PAIR << SERIAL_BITS));
            lastGeneration = -GENERATION;
        }
    }

    /** Takes an access that was not the first to its variable, which has this rank in its entry. */
    @DontInline
    void add(Site site, long number, long entry, int rank, int visit, long progress) {
        long current = generation;
        offers++;
        if (current == 0 || number >>> NUMBER_BITS != 0 || site.serial == 0 && !getsSerial(site)) {
            return;
        }
        long slot = slotOf(site, number);
        long key = keyOf(current, site, number);
        long known = Memory.UNSAFE.getLong(null, slot) == key ? Memory.UNSAFE.getLong(null, slot + Long.BYTES) : 0;
        Memory.UNSAFE.putLong(null, slot, key);
        Memory.UNSAFE.putLong(null, slot + Long.BYTES, known | 1L << number);
        setLast(site, number, visit, progress);
        Footprint.setFamiliar(entry, rank, (number - rank) << Integer.SIZE | site.serial);
    }

    /** Brings the last access of an entry up to date. Takes what it was given as {@link Entry#FAMILIAR}. */
    void settle(long entry, long familiar) {
        long last = table + LASTS + (int) familiar * PAIR;
        long step = Memory.UNSAFE.getLong(null, last);
        int rank = (int) (step >>> Integer.SIZE) - (int) (familiar >>> Integer.SIZE);
        Footprint.endBy(entry, rank, (int) step, Memory.UNSAFE.getLong(null, last + Long.BYTES));
    }

    void free() {
        Footprint.reserve(table == 0 ? 0 : -LASTS, Long.MAX_VALUE);
        Memory.UNSAFE.freeMemory(table);
        table = 0;
        offers = 0;
    }

    /** Of two threads that number one array at once, one only forgets its elements. */
    static long numberOf(Shadow shadow, Object array, int index) {
        long first = shadow.firstNumber;
        if (first == 0) {
            shadow.length = Memory.lengthOf(array);
            first = Shadow.ELEMENTS.take(shadow.length);
            shadow.firstNumber = first;
        }
        return first + index;
    }

    @DontInline
    private static synchronized boolean getsSerial(Site site) {
        if (site.serial == 0 && serials < (1 << SERIAL_BITS) - 1) {
            site.serial = ++serials;
        }
        return site.serial != 0;
    }

    @ForceInline
    private void setLast(Site site, long number, int visit, long progress) {
        long last = table + LASTS + site.serial * PAIR;
        Memory.UNSAFE.putLong(null, last, number << Integer.SIZE | visit & 0xffff_ffffL);
        Memory.UNSAFE.putLong(null, last + Long.BYTES, progress);
    }

    @ForceInline
    private long slotOf(Site site, long number) {
        return table + ((number >>> Entry.BLOCK_BITS) + site.serial * SPREAD & SLOTS - 1) * PAIR;
    }

    @ForceInline
    private static long keyOf(long current, Site site, long number) {
        return current | (long) site.serial << SERIAL_SHIFT | number >>> Entry.BLOCK_BITS;
    }
}
