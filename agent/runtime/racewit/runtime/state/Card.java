package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;

/**
 * An owned object's last unlogged accesses. It lies outside the heap, among the {@link Cards}, and is known by its
 * number there. 0 is no card.
 *
 * <p>A <em>cell</em> is a step and then a {@linkplain ThreadState#progress progress}. The first two cells are for a
 * read and a write of the object as a whole, and each field may have two more.
 */
public final class Card {
    public static final int CELL_BYTES = 2 * Long.BYTES;
    public static final int PAIR_BYTES = 2 * CELL_BYTES;
    /** Where the cells of the whole begin, and those of the fields. */
    public static final int WHOLE = 2 * Long.BYTES;
    public static final int FIELDS = WHOLE + PAIR_BYTES;
    /** In place of fields, an array's card has the way to its {@link ElementCells}, and may have two {@link Trail}s. */
    public static final int OF_ARRAY = FIELDS + 2 * Long.BYTES;
    public static final int WITH_TRAILS = OF_ARRAY + 2 * Trail.BYTES;

    private static final int OWNER = 0;
    /**
     * For a new object, its owner's position when it was constructed: until the owner logs something, it has had no
     * ordinary way to hand the object on, so the whole can stand for all fields. For any other, minus the card's size.
     */
    private static final int SHAPE = Integer.BYTES;
    /** The elements that the cells of the whole are about. */
    private static final int INDICES = Long.BYTES;

    private Card() {
    }

    /** One for an object that the thread is constructing. */
    static int ofNew(ThreadState thread) {
        return begin(thread, Cards.take(thread, FIELDS), thread.position());
    }

    /** One of so many bytes, with what an earlier card has. */
    @DontInline
    static int enlarged(ThreadState thread, int earlier, int bytes) {
        int card = Cards.take(thread, bytes);
        for (int at = INDICES; card != 0 && at < size(earlier); at += Long.BYTES) {
            Memory.UNSAFE.putLong(null, address(card, at), Memory.UNSAFE.getLong(null, address(earlier, at)));
        }
        return begin(thread, card, -bytes);
    }

    private static int begin(ThreadState thread, int card, int shape) {
        if (card != 0) {
            Memory.UNSAFE.putInt(null, address(card, OWNER), thread.number);
            Memory.UNSAFE.putInt(null, address(card, SHAPE), shape);
        }
        return card;
    }

    @ForceInline
    public static int owner(int card) {
        return Memory.UNSAFE.getInt(null, address(card, OWNER));
    }

    public static int size(int card) {
        return card == 0 ? 0 : Math.max(FIELDS, -Memory.UNSAFE.getInt(null, address(card, SHAPE)));
    }

    /** Where the cells for its owner's next access to a field begin; 0 if it has no room for them. */
    @ForceInline
    public static int cellsFor(ThreadState thread, int card, Field field) {
        int shape = Memory.UNSAFE.getInt(null, address(card, SHAPE));
        return shape == thread.position() ? WHOLE : field.cells < -shape ? field.cells : 0;
    }

    /** The address of the first or the second of two cells. */
    @ForceInline
    public static long cellOf(int card, int cells, boolean writes) {
        return address(card, writes ? cells + CELL_BYTES : cells);
    }

    @ForceInline
    public static void fill(long cell, long step, long progress) {
        Memory.UNSAFE.putLong(null, cell, step);
        Memory.UNSAFE.putLong(null, cell + Long.BYTES, progress);
    }

    /** 0 if the cell is empty. */
    public static long step(long cell) {
        return Memory.UNSAFE.getLong(null, cell);
    }

    public static long progress(long cell) {
        return Memory.UNSAFE.getLong(null, cell + Long.BYTES);
    }

    @ForceInline
    public static void setIndex(int card, boolean writes, int index) {
        Memory.UNSAFE.putInt(null, address(card, writes ? INDICES + Integer.BYTES : INDICES), index);
    }

    public static int index(int card, boolean writes) {
        return Memory.UNSAFE.getInt(null, address(card, writes ? INDICES + Integer.BYTES : INDICES));
    }

    @ForceInline
    static long address(int card, int offset) {
        return Cards.start + (long) card * Cards.UNIT + offset;
    }
}
