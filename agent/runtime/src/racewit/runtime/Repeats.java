package racewit.runtime;

import jdk.internal.vm.annotation.ForceInline;

/**
 * A thread's reads since it last logged anything but a read, by instruction. Where one is made again and its object
 * has not been written, as in a spin loop, only the first two and the last are logged.
 */
final class Repeats {
    private static final int SIZE = 16;

    private final Read[] byPlace = new Read[SIZE];
    /** Bit sets of those that have been made, that are in force, and whose last repeat has yet to be logged. */
    private int seen;
    private int valid;
    private int pending;
    private long count;

    /** Notes a read that has been logged. Most are not made again, so the first gets only a bit. */
    @ForceInline
    void add(int head, Site site, Shadow shadow, int name, long slot, long value) {
        int index = site.place & SIZE - 1;
        if ((seen & 1 << index) != 0) {
            keep(index, head, site, shadow, name, slot, value);
        }
        seen |= 1 << index;
    }

    private void keep(int index, int head, Site site, Shadow shadow, int name, long slot, long value) {
        if (byPlace[index] == null) {
            byPlace[index] = new Read();
        }
        Read read = byPlace[index];
        read.head = head;
        read.place = site.place;
        read.object = shadow.id;
        read.writes = shadow.writes;
        read.name = name;
        read.slot = slot;
        read.value = value;
        valid |= 1 << index;
    }

    /** Gives whether this read repeats one, and if so notes it as the last. */
    boolean absorbs(Site site, int visit, Shadow shadow, long slot, long value, long progress) {
        int index = site.place & SIZE - 1;
        Read read = (valid & 1 << index) == 0 ? null : byPlace[index];
        if (read == null || read.slot != slot || read.object != shadow.id || read.place != site.place
                || read.value != value || read.writes != shadow.writes) {
            return false;
        }
        read.lastVisit = visit;
        read.lastProgress = progress;
        read.lastCount = ++count;
        pending |= 1 << index;
        return true;
    }

    /** The earliest of the repeats that have yet to be logged, or null. */
    Read takePending() {
        Read earliest = null;
        for (int rest = pending; rest != 0; rest &= rest - 1) {
            Read read = byPlace[Integer.numberOfTrailingZeros(rest)];
            earliest = earliest == null || read.lastCount < earliest.lastCount ? read : earliest;
        }
        pending &= earliest == null ? 0 : ~(1 << (earliest.place & SIZE - 1));
        return earliest;
    }

    boolean hasPending() {
        return pending != 0;
    }

    void forget() {
        seen = 0;
        valid = 0;
    }

    /** A logged read, and when it was last repeated. */
    static final class Read {
        int head;
        int place;
        long object;
        int name;
        long slot;
        long value;
        int lastVisit;
        long lastProgress;

        private int writes;
        private long lastCount;
    }
}
