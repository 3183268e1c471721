package racewit.runtime.record;

import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Entry;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Row;

/**
 * The accesses of one {@link Stretch}: for each instruction and variable, the first; or else {@link Rereads}. It is a
 * row of {@link Entry entries} and a hash table of them, both outside the heap. An entry is known by its address.
 */
final class Footprint {
    /** No entry is larger. */
    static final long ENTRY_BYTES = bytesOf(1 << Entry.BLOCK_BITS);
    static final long MOST_BYTES_IN_ALL = 1 << 29;

    private static final long WORD = Long.BYTES;
    private static final long FIRST_BYTES = 1 << 13;
    private static final long MOST_BYTES = 1 << 26;
    private static final int FIRST_SLOTS = 1 << 8;
    /** A look-up that finds another entry first misses the cache, so most slots are free. */
    private static final int SLOTS_PER_ENTRY = 4;
    private static final long MIXER = 0x9e37_79b9_7f4a_7c15L;

    private static long bytesInAll;

    long entries;
    long used;
    /** How many entries it has. */
    int size;

    /** It does not grow once all footprints together have so many bytes. */
    private final long limit;
    private long capacity;
    /** A slot has an entry's offset, below the generation that it belongs to. So nothing need be wiped. */
    private long table;
    private int mask;
    private long generation = 1L << Integer.SIZE;

    Footprint(long limit) {
        this.limit = limit;
    }

    /** The entry with this key, or 0. */
    @ForceInline
    long find(long object, long start, long place, long count) {
        for (int slot = hash(object, start, place, count); ; slot++) {
            long offset = Memory.UNSAFE.getLong(null, table + (slot & mask) * WORD) - generation;
            if (offset < 0) {
                return 0;
            }
            long entry = entries + offset;
            if (get(entry, Entry.OBJECT) == object && get(entry, Entry.PLACE) == place
                    && get(entry, Entry.START) == start && get(entry, Entry.COUNT) == count) {
                return entry;
            }
        }
    }

    /** Adds an entry that has no access yet. There must be room. */
    long add(long object, long start, long place, long count, int head, int name, int cells) {
        long entry = entries + used;
        set(entry, Entry.OBJECT, object);
        set(entry, Entry.START, start);
        set(entry, Entry.PLACE, place);
        set(entry, Entry.COUNT, count);
        set(entry, Entry.TOUCHED, 0);
        set(entry, Entry.AGAIN, 0);
        set(entry, Entry.MET, 0);
        set(entry, Entry.FAMILIAR, 0);
        set(entry, Entry.HEAD, (long) name << Row.NAME_SHIFT | cells << Entry.CELLS_SHIFT | head);
        link(entry);
        used += bytesOf(cells);
        size++;
        return entry;
    }

    /** Notes an access to the variable of a block that has this rank. Gives whether there has been one before. */
    @ForceInline
    static boolean touch(long entry, int rank, int visit, long progress) {
        long touched = get(entry, Entry.TOUCHED);
        long step = (long) rank << Integer.SIZE | visit & 0xffff_ffffL;
        setCell(entry, 0, step, progress);
        if ((touched & 1L << rank) != 0) {
            set(entry, Entry.AGAIN, get(entry, Entry.AGAIN) | 1L << rank);
            return true;
        }
        setCell(entry, 1 + rank, step, progress);
        set(entry, Entry.TOUCHED, touched | 1L << rank);
        return false;
    }

    /** For rereads: gives whether this is the first time that the entry meets the variable. */
    @ForceInline
    static boolean meets(long entry, int rank) {
        long met = get(entry, Entry.MET);
        set(entry, Entry.MET, met | 1L << rank);
        return (met & 1L << rank) == 0;
    }

    /** Notes a reread, in place of the variable's last. */
    @ForceInline
    static void retouch(long entry, int rank, int visit, long progress) {
        long step = (long) rank << Integer.SIZE | visit & 0xffff_ffffL;
        setCell(entry, 0, step, progress);
        setCell(entry, 1 + rank, step, progress);
        set(entry, Entry.TOUCHED, get(entry, Entry.TOUCHED) | 1L << rank);
    }

    static void setFamiliar(long entry, int rank, long familiar) {
        set(entry, Entry.AGAIN, get(entry, Entry.AGAIN) | 1L << rank);
        set(entry, Entry.FAMILIAR, familiar);
    }

    /** Takes in the accesses that were left to that cache. Gives how many entries may have had some. */
    int settle(Familiar familiar) {
        int settled = 0;
        for (long entry = entries; entry < entries + used; entry += bytesOf(cellsOf(entry))) {
            if (get(entry, Entry.FAMILIAR) != 0) {
                familiar.settle(entry, get(entry, Entry.FAMILIAR));
                settled++;
            }
        }
        return settled;
    }

    /** No access of an entry's is later than this one of its site, whose rank may lie outside its block. */
    static void endBy(long entry, int rank, int visit, long progress) {
        if (progress > get(entry, Entry.LAST + 1)) {
            long known = rank >= 0 && rank < cellsOf(entry) ? rank : 1 << Entry.BLOCK_BITS;
            setCell(entry, 0, known << Integer.SIZE | visit & 0xffff_ffffL, progress);
        }
    }

    /** Notes a run, by its last access. */
    static void run(long entry, int pace, int visit, long progress) {
        if (get(entry, Entry.AGAIN) == 0) {
            setCell(entry, 1, visit & 0xffff_ffffL, progress);
            set(entry, Entry.TOUCHED, pace);
            set(entry, Entry.AGAIN, 1);
        }
        setCell(entry, 0, visit & 0xffff_ffffL, progress);
    }

    boolean hasRoom(int more) {
        return used + more * ENTRY_BYTES <= capacity && SLOTS_PER_ENTRY * (size + more) <= mask;
    }

    /** Makes room for so many more entries, unless it would then be too large. */
    boolean grow(int more) {
        while (used + more * ENTRY_BYTES > capacity) {
            long larger = Math.max(FIRST_BYTES, 2 * capacity);
            if (larger > MOST_BYTES || !reserve(larger - capacity, limit)) {
                return false;
            }
            entries = Memory.UNSAFE.reallocateMemory(entries, larger);
            capacity = larger;
        }
        while (SLOTS_PER_ENTRY * (size + more) > mask) {
            int slots = Math.max(FIRST_SLOTS, 2 * (mask + 1));
            table = Memory.UNSAFE.reallocateMemory(table, slots * WORD);
            mask = slots - 1;
            Memory.UNSAFE.setMemory(table, slots * WORD, (byte) 0);
            for (long entry = entries; entry < entries + used; entry += bytesOf(cellsOf(entry))) {
                link(entry);
            }
        }
        return true;
    }

    void clear() {
        used = 0;
        size = 0;
        generation += 1L << Integer.SIZE;
        if (generation < 0) {
            free();
        }
    }

    void free() {
        Memory.UNSAFE.freeMemory(entries);
        Memory.UNSAFE.freeMemory(table);
        reserve(-capacity, Long.MAX_VALUE);
        entries = 0;
        table = 0;
        capacity = 0;
        mask = 0;
        generation = 1L << Integer.SIZE;
    }

    /** Counts so many more bytes as in use, unless all would then pass the limit. */
    static synchronized boolean reserve(long bytes, long limit) {
        boolean fits = bytesInAll + bytes <= limit;
        bytesInAll += fits ? bytes : 0;
        return fits;
    }

    private void link(long entry) {
        int slot = hash(get(entry, Entry.OBJECT), get(entry, Entry.START), get(entry, Entry.PLACE),
                get(entry, Entry.COUNT));
        while (Memory.UNSAFE.getLong(null, table + (slot & mask) * WORD) >= generation) {
            slot++;
        }
        Memory.UNSAFE.putLong(null, table + (slot & mask) * WORD, generation + entry - entries);
    }

    @ForceInline
    private static int hash(long object, long start, long place, long count) {
        long mixed = (object + place + (start << Short.SIZE) + (count << Byte.SIZE)) * MIXER;
        return (int) ((mixed ^ mixed >>> Integer.SIZE) * MIXER >>> Integer.SIZE);
    }

    private static int cellsOf(long entry) {
        return (char) (get(entry, Entry.HEAD) >>> Entry.CELLS_SHIFT);
    }

    private static long bytesOf(int cells) {
        return (Entry.LAST + (1L + cells) * Entry.CELL_WORDS) * Long.BYTES;
    }

    @ForceInline
    private static void setCell(long entry, int cell, long step, long progress) {
        set(entry, Entry.LAST + cell * Entry.CELL_WORDS, step);
        set(entry, Entry.LAST + cell * Entry.CELL_WORDS + 1, progress);
    }

    @ForceInline
    private static long get(long entry, int word) {
        return Memory.UNSAFE.getLong(null, entry + word * WORD);
    }

    @ForceInline
    private static void set(long entry, int word, long value) {
        Memory.UNSAFE.putLong(null, entry + word * WORD, value);
    }
}
