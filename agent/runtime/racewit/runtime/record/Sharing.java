package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.ElementCells;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.Trail;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** Logs what an object's owner has left out, when a second thread touches it. */
final class Sharing {
    private Sharing() {
    }

    /**
     * Logs that the object is shared. Its base is null if the second thread uses it only as a synchroniser, and the
     * index is that of the element that it wants, if any.
     */
    @DontInline
    static void share(LoggedThread thread, Shadow shadow, Object base, int owner, long index) {
        // What the owner did without logging it comes before every other thread's access.
        shadow.writer = owner;
        shadow.writeStamp = Memory.UNSAFE.getLongVolatile(null, Agent.clock);
        thread.log.note(Records.SHARED, 0, 0, shadow.id, 0, 0, NoteFields.TOUCHED, 0);
        Site logged = Sites.peek(shadow.lastSite);
        if (logged != null) {
            logged.credit = Math.max(logged.credit, Site.WARM_UP);
        }
        int card = shadow.card;
        if (card == 0) {
            return;
        }
        Object object = shadow.marked instanceof StandIn standIn ? standIn.get() : base != null ? base : shadow.object;
        boolean isArray = object != null && object.getClass().isArray();
        for (int kind = Records.SKIPPED_READ; kind <= Records.SKIPPED_WRITE; kind++) {
            boolean writes = kind == Records.SKIPPED_WRITE;
            long last = Card.cellOf(card, Card.WHOLE, writes);
            note(thread, kind, shadow, object, owner, Card.step(last), Card.progress(last), Card.index(card, writes));
            if (isArray && index >= 0) {
                noteElement(thread, kind, shadow, object, owner, index);
            }
            for (int cells = Card.FIELDS; !isArray && cells < Card.size(card); cells += Card.PAIR_BYTES) {
                long cell = Card.cellOf(card, cells, writes);
                note(thread, kind | Flags.SHARED, shadow, object, owner, Card.step(cell), Card.progress(cell), 0);
            }
        }
    }

    /** The last access to the element that is wanted: by the loop or bulk operation that came last, or by itself. */
    private static void noteElement(LoggedThread thread, int kind, Shadow shadow, Object array, int owner, long index) {
        boolean writes = kind == Records.SKIPPED_WRITE;
        int card = shadow.card;
        long last = Card.cellOf(card, Card.WHOLE, writes);
        long step = Card.step(last);
        long progress = Card.progress(last);
        long back = Trail.tripsBack(card, writes, progress, index);
        long accesses = back == 0 ? 0 : back * Trail.accesses(card, writes);
        long own = ElementCells.cellOf(card, index, writes);
        if (back > 0 && accesses == 0) {
            note(thread, kind, shadow, array, owner, step, progress, index);
        } else if (back > 0 && accesses < (int) progress && back < (step & 0xffff_ffffL)) {
            note(thread, kind, shadow, array, owner, step - back, progress - accesses, index);
        } else if (own != 0 && index != Card.index(card, writes)) {
            note(thread, kind, shadow, array, owner, Card.step(own), Card.progress(own), index);
        }
    }

    private static void note(LoggedThread thread, int kind, Shadow shadow, Object object, int owner, long step,
            long progress, long index) {
        Site site = step == 0 ? null : Sites.peek((int) (step >>> 32));
        if (site == null) {
            return;
        }
        site.credit = Math.max(site.credit, Site.WARM_UP);
        site.cellCredit = ElementCells.CREDIT;
        int head = kind | (site.is(Traits.SILENT) ? Flags.SILENT : 0);
        long position = progress >>> 32;
        long slot = index;
        ClassInfo info = object == null ? null : ClassInfo.of(object.getClass());
        long value = 0;
        long origin = (long) owner << NoteFields.THREAD_SHIFT | (progress & 0xffff_ffffL) << NoteFields.ACCESSES_SHIFT;
        int name = 0;
        if (site.field != null) {
            Field field = site.field;
            Object base = field.isStatic ? field.declaring.type() : object;
            slot = field.offset;
            name = field.nameId();
            boolean isOverwritten = field.cells < Card.size(shadow.card)
                    && Card.progress(Card.cellOf(shadow.card, field.cells, true)) > progress;
            value = base == null || isOverwritten ? Log.UNKNOWN : Values.read(base, slot, field.type);
        } else if (info != null && info.elementType != 0) {
            // An access out of bounds is one that no other can meet.
            slot = index < 0 ? Memory.lengthOf(object) : index;
            name = info.nameId();
            // A loop or a bulk operation may have written it since, and left no cell.
            boolean mayBeOverwritten = Card.size(shadow.card) >= Card.WITH_TRAILS
                    && Card.progress(Card.cellOf(shadow.card, Card.WHOLE, true)) > progress;
            value = mayBeOverwritten || slot >= Memory.lengthOf(object) ? Log.UNKNOWN : info.readElement(object, slot);
        } else {
            // A JDK object: the index holds the access's flags.
            origin |= NoteFields.OF_OBJECT;
            head |= (int) ~slot;
            name = info == null ? 0 : shadow.containerName(info);
        }
        // The value is that of now. A write that was logged may have come since the access.
        Memory.UNSAFE.loadFence();
        value = shadow.writes > 0 && shadow.loggedWriteProgress >= progress ? Log.UNKNOWN : value;
        thread.log.note(head, Log.step(site, (int) step), position, shadow.id, name, slot, value, origin);
    }
}
