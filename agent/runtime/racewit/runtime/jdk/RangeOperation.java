package racewit.runtime.jdk;

import racewit.runtime.record.Log;
import racewit.runtime.record.Ownership;
import racewit.runtime.record.Stretch;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Dealer;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.StandIns;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.Trail;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Records;

/** {@code System.arraycopy} and the methods of {@code Arrays}: a range that is read, and one that is written. */
public final class RangeOperation implements Operation {
    /** On an array that one thread owns, a longer range is summarised even where the site is not hot. */
    private static final int MAX_OWNED_ELEMENTS = 256;

    private Range read;
    private Range alsoRead;
    private Range written;

    private RangeOperation(Range read, Range alsoRead, Range written) {
        this.read = read;
        this.alsoRead = alsoRead;
        this.written = written;
    }

    /** Begins a call with these first two arrays and first three ints among its arguments. */
    public static Call begin(Object first, Object second, int i, int j, int k, int id) {
        ProgramThread thread = ProgramThread.at(id);
        if (thread == null) {
            return null;
        }
        Site site = Sites.get(id);
        RangeOperation operation;
        if (site.name.equals("arraycopy")) {
            if (!fits(first, i, k) || !fits(second, j, k)) {
                return null;
            }
            operation = new RangeOperation(new Range(first, i, i + k), null, new Range(second, j, j + k));
        } else {
            boolean bounded = site.descriptor.contains("II") && !site.descriptor.startsWith("([II)");
            int end = bounded ? j : site.name.equals("copyOf") ? i : Integer.MAX_VALUE;
            Range range = new Range(first, bounded ? i : 0, end);
            boolean writes = Models.startsWithAny(site.name, "fill", "setAll", "sort", "parallel");
            boolean reads = !writes || site.name.endsWith("ort") || site.name.endsWith("Prefix");
            Range other = bounded || second == null ? null : new Range(second, 0, Integer.MAX_VALUE);
            operation = new RangeOperation(reads ? range : null, other, writes ? range : null);
        }
        return operation.isLeftOut(thread, site) ? null
                : new Call(thread, site, new Binding(null, operation, site), null, null, null, 0).open();
    }

    /** The fast path for a copy at a hot site, between arrays that the thread owns. It calls nothing back. */
    private boolean isLeftOut(ProgramThread thread, Site site) {
        if (!site.name.equals("arraycopy") || written.from >= written.to || !Agent.recording || thread.isDueToLog()
                || thread.quickNumber == ThreadState.SLOW) {
            return false;
        }
        int source = Ownership.cardOf(thread, site, StandIns.of(read.array), Card.WITH_TRAILS);
        int target = source == 0 ? 0 : Ownership.cardOf(thread, site, StandIns.of(written.array), Card.WITH_TRAILS);
        if (target != 0) {
            int visit = thread.visitTwice(site);
            read.remember(thread, site, visit, source, false);
            written.remember(thread, site, visit, target, true);
        }
        return target != 0;
    }

    /** A copy that fails this check touches no element. */
    private static boolean fits(Object array, int from, int length) {
        return array != null && array.getClass().isArray() && from >= 0 && length <= Memory.lengthOf(array) - from;
    }

    /** Logs that all of an array is read, as by its clone(). */
    static void readAll(Call call, Object array) {
        new Range(array, 0, Integer.MAX_VALUE).log(call, Records.READ);
    }

    @Override
    public boolean locate(Call call) {
        Range main = written != null ? written : read;
        if (main.from >= main.to) {
            return false;
        }
        call.about(main.array);
        call.slot = main.from;
        Range other = written != null ? read : alsoRead;
        if (other != null && other.from < other.to) {
            Scheduling.get().alsoAbout(call.thread, other.array);
        }
        return true;
    }

    @Override
    public void before(Call call) {
        if (read != null) {
            read.log(call, Records.READ);
        }
        if (alsoRead != null) {
            alsoRead.log(call, Records.READ);
        }
        call.lock();
    }

    @Override
    public void after(Call call, Object result) {
        call.unlock();
        if (written != null) {
            written.log(call, Records.WRITE);
        }
    }

    @Override
    public void closed() {
        read = null;
        alsoRead = null;
        written = null;
    }

    /** The part of an array between two indices; empty if it is no array. */
    private static final class Range {
        private final Object array;
        private final int from;
        private final int to;

        Range(Object array, int from, int to) {
            this.array = array;
            this.from = Math.max(from, 0);
            this.to = array != null && array.getClass().isArray() ? Math.min(to, Memory.lengthOf(array)) : 0;
        }

        void remember(ThreadState thread, Site site, int visit, int card, boolean writes) {
            Ownership.remember(thread, site, visit, card, to - 1, writes);
            Trail.set(card, writes, thread.progress, 1, to - from, 0);
        }

        void log(Call call, int kind) {
            if (from >= to || !Agent.recording) {
                return;
            }
            ProgramThread thread = call.thread;
            Shadow shadow = Shadows.of(array);
            shadow.touch(thread, array, from);
            int visit = call.closingVisit();
            boolean writes = kind == Records.WRITE;
            boolean isLeftOut = Agent.summarising && (to - from > MAX_OWNED_ELEMENTS || call.site.credit <= 0);
            int card = isLeftOut ? Dealer.forWhole(thread, call.site, shadow, Card.WITH_TRAILS) : 0;
            if (card != 0) {
                remember(thread, call.site, visit, card, writes);
                return;
            }
            call.site.credit -= shadow.owner == thread.number && call.site.credit > 0 ? to - from : 0;
            ClassInfo info = ClassInfo.of(array.getClass());
            int head = kind | thread.flagsAt(call.site) | call.lateness();
            Stretch stretch = shadow.owner == Shadow.SHARED ? Stretch.ifLong(thread, call.site, to - from) : null;
            int left = stretch == null ? from : stretch.takeRange(call.site, visit, shadow, array, from, to, head);
            if (left == to) {
                return;
            }
            shadow.lock(thread);
            for (int index = left; index < to; index++) {
                long value = info.readElement(array, index);
                thread.log.access(head, call.site, visit, shadow, info.nameId(), index, value, Log.UNKNOWN);
            }
            shadow.unlock(thread);
        }
    }
}
