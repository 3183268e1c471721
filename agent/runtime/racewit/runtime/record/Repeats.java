package racewit.runtime.record;

import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;

/**
 * A thread's reads since it last logged anything but a read, by instruction. Where one is made again and its object
 * has not been written, as in a spin loop, only the first two and the last are logged.
 */
final class Repeats {
    private static final int SIZE = 16;

    private final Read[] byPlace = new Read[SIZE];
    private final long[] digests = new long[SIZE];
    /** Bit sets of those that have been made, that are in force, and whose last repeat has yet to be logged. */
    private int seen;
    private int valid;
    private int pending;
    private long count;

    /** Notes a read that is being logged. Most are not made again, so they get only a digest. */
    @ForceInline
    void see(Site site, Shadow shadow, long slot) {
        seen |= 1 << (site.place & SIZE - 1);
        digests[site.place & SIZE - 1] = digest(shadow, slot);
    }

    /** Whether this read may be to the variable that its instruction read last. */
    @ForceInline
    boolean isLikeLast(Site site, Shadow shadow, long slot) {
        int index = site.place & SIZE - 1;
        return (seen & 1 << index) != 0 && digests[index] == digest(shadow, slot);
    }

    private static long digest(Shadow shadow, long slot) {
        return shadow.id << 32 ^ slot;
    }

    /** Notes all of a read that is being logged, so that its repeats need not be. */
    void keep(int head, Site site, Shadow shadow, int name, long slot, long value) {
        int index = site.place & SIZE - 1;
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
