package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;

/**
 * Two cells for each element of an owned array, to which its {@link Card} leads. They are many times as large as the
 * array, so a site gives them only to its first arrays, and to the next few after one has been shared.
 */
public final class ElementCells {
    /** For how many elements a site gives them, and for how many of one array. */
    public static final int CREDIT = 1 << 21;

    private static final int MOST = 1 << 20;
    private static final int LEAST_COST = CREDIT / 32;
    private static final long MOST_IN_ALL = 1 << 22;
    /** In the card: their address, and how many elements have them. */
    private static final int ADDRESS = Card.FIELDS;
    private static final int COUNT = ADDRESS + Long.BYTES;
    private static final ElementCells[] ALL = new ElementCells[4096];
    private static final int SWEPT_EVERY = 16;

    private static int size;
    private static long countInAll;

    private final StandIn array;
    private final long address;
    private final int count;

    private ElementCells(StandIn array, int count) {
        this.array = array;
        this.count = count;
        address = Memory.UNSAFE.allocateMemory((long) count * Card.PAIR_BYTES);
        Memory.UNSAFE.setMemory(address, (long) count * Card.PAIR_BYTES, (byte) 0);
    }

    /** Takes an object's first card. */
    @DontInline
    static void offer(Site site, StandIn standIn, int card) {
        Object object = standIn.get();
        int count = object != null && object.getClass().isArray() ? Math.min(MOST, Memory.lengthOf(object)) : 0;
        site.cellCredit -= Math.max(count, LEAST_COST);
        ElementCells cells = count > 1 ? add(standIn, count) : null;
        if (cells != null) {
            Memory.UNSAFE.putLong(null, Card.address(card, ADDRESS), cells.address);
            Memory.UNSAFE.putIntRelease(null, Card.address(card, COUNT), count);
        }
    }

    private static synchronized ElementCells add(StandIn array, int count) {
        boolean isDue = size % SWEPT_EVERY == 0 || countInAll + count > MOST_IN_ALL;
        for (int i = isDue ? size - 1 : -1; i >= 0; i--) {
            if (ALL[i].array.refersTo(null)) {
                Memory.UNSAFE.freeMemory(ALL[i].address);
                countInAll -= ALL[i].count;
                ALL[i] = ALL[--size];
                ALL[size] = null;
            }
        }
        if (size == ALL.length || countInAll + count > MOST_IN_ALL) {
            return null;
        }
        ALL[size] = new ElementCells(array, count);
        countInAll += count;
        return ALL[size++];
    }

    /** The address of an element's cell for its last read or write; 0 if it has none. */
    @ForceInline
    public static long cellOf(int card, long index, boolean writes) {
        if (index < 0 || index >= Memory.UNSAFE.getInt(null, Card.address(card, COUNT))) {
            return 0;
        }
        long pair = Memory.UNSAFE.getLong(null, Card.address(card, ADDRESS)) + index * Card.PAIR_BYTES;
        return writes ? pair + Card.CELL_BYTES : pair;
    }
}
