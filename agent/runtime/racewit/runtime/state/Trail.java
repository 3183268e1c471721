package racewit.runtime.state;

import racewit.runtime.vm.Memory;

/** The way by which a loop or a bulk operation came to an array's last unlogged read, or write. It is on the card. */
public final class Trail {
    static final int BYTES = 3 * Long.BYTES;

    /** The {@link ThreadState#progress} of that access. If the card has another, the trail is out of date. */
    private static final int PROGRESS = 0;
    private static final int STRIDE = Long.BYTES;
    private static final int TRIPS = STRIDE + Integer.BYTES;
    private static final int ACCESSES = TRIPS + Integer.BYTES;

    private Trail() {
    }

    /** For the access that has just been noted. */
    public static void set(int card, boolean writes, long progress, int stride, int trips, int accesses) {
        long trail = address(card, writes);
        Memory.UNSAFE.putLong(null, trail + PROGRESS, progress);
        Memory.UNSAFE.putInt(null, trail + STRIDE, stride);
        Memory.UNSAFE.putInt(null, trail + TRIPS, trips);
        Memory.UNSAFE.putInt(null, trail + ACCESSES, accesses);
    }

    /** How many trips before that access it was at the element {@code index}; 0 if it was not. */
    public static int tripsBack(int card, boolean writes, long progress, long index) {
        long trail = address(card, writes);
        if (Card.size(card) < Card.WITH_TRAILS || Memory.UNSAFE.getLong(null, trail + PROGRESS) != progress) {
            return 0;
        }
        int stride = Memory.UNSAFE.getInt(null, trail + STRIDE);
        long distance = Card.index(card, writes) - index;
        long back = stride != 0 && distance % stride == 0 ? distance / stride : 0;
        return back > 0 && back < Memory.UNSAFE.getInt(null, trail + TRIPS) ? (int) back : 0;
    }

    /** How many accesses each trip makes; 0 for a bulk operation, which is one step. */
    public static int accesses(int card, boolean writes) {
        return Memory.UNSAFE.getInt(null, address(card, writes) + ACCESSES);
    }

    private static long address(int card, boolean writes) {
        return Card.address(card, writes ? Card.OF_ARRAY + BYTES : Card.OF_ARRAY);
    }
}
