package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Shadow;
import racewit.runtime.vm.Bag;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;

/** Logs a {@link Sweep} over shared arrays, once it has run and while they are still locked. */
final class SweepLog {
    private final LoggedThread actor;
    private final Bag<Span> spans;
    private int count;

    SweepLog(LoggedThread actor, Bag<Span> spans) {
        this.actor = actor;
        this.spans = spans;
    }

    /** The first trip and the last keep the shadows up to date, so that those between can be logged in blocks. */
    @ForceInline
    void add(int accesses, int trips) {
        count = accesses;
        logTrip(trips - 1);
        int shared = countShared();
        for (int left = trips - 2; left > 0 && Agent.recording;) {
            left -= shared == 0 ? logTrip(left) : logBlock(left, shared);
        }
        logTrip(0);
    }

    /** How many spans are on shared arrays; 0 if one of them stays on one element, since its repeats are dropped. */
    @ForceInline
    private int countShared() {
        int shared = 0;
        for (int i = 0; i < count; i++) {
            Span span = spans.get(i);
            span.isShared = span.shadow.owner != actor.number;
            if (span.isShared && span.stride == 0) {
                return 0;
            }
            shared += span.isShared ? 1 : 0;
        }
        return shared;
    }

    /** Logs the trip after which so many are left, and gives 1. */
    @DontInline
    private int logTrip(int left) {
        for (int i = 0; i < count; i++) {
            Span span = spans.get(i);
            int visit = actor.visit(span.site);
            int index = span.index(left);
            if (span.shadow.owner == actor.number) {
                Ownership.remember(actor, span.site, visit, span.shadow, index, span.writes);
            } else {
                long value = span.type.readElement(span.array, index);
                actor.log.access(span.head, span.site, visit, span.shadow, span.type.nameId(), index, value,
                        Log.UNKNOWN);
            }
        }
        return 1;
    }

    /** Logs that trip and some that follow it, and gives how many in all. */
    @DontInline
    private int logBlock(int left, int shared) {
        int length = Math.min(left, Log.MAX_BLOCK_VALUES / shared);
        for (int i = 0; i < count; i++) {
            if (spans.get(i).isShared) {
                addNotes(spans.get(i), left, length);
            }
        }
        actor.log.beginBlock(shared, length);
        for (int i = 0; i < count; i++) {
            Span span = spans.get(i);
            int visit = actor.visit(span.site, length) - length + 1;
            if (span.isShared) {
                actor.log.addToBlock(span, visit, span.index(left), length);
            }
        }
        actor.log.publish();
        return length;
    }

    private void addNotes(Span span, int left, int length) {
        Shadow shadow = span.shadow;
        if (!shadow.extras().isSweepNoted) {
            shadow.extras().isSweepNoted = true;
            actor.log.note(Records.SHARED, 0, 0, shadow.id, 0, 0, NoteFields.LOOPED, 0);
        }
        for (int trip = 0; span.writes && trip < length && !shadow.isAllRewritten(); trip++) {
            actor.log.noteWrite(shadow, span.index(left - trip));
        }
    }
}
