package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.ClassInfo;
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
        Object object = base != null ? base : shadow.object;
        Object whole = shadow.marked instanceof StandIn standIn ? standIn.get() : null;
        boolean hasFields = whole == null || !whole.getClass().isArray();
        noteLast(thread, Records.SKIPPED_READ, shadow, object, owner, hasFields ? -1 : index);
        noteLast(thread, Records.SKIPPED_WRITE, shadow, object, owner, hasFields ? -1 : index);
        for (int cell = Card.FIELDS; hasFields && cell < Card.size(card); cell += Card.CELL_BYTES) {
            int kind = (cell - Card.FIELDS) % Card.PAIR_BYTES == 0 ? Records.SKIPPED_READ : Records.SKIPPED_WRITE;
            note(thread, kind | Flags.SHARED, shadow, object, owner, Card.step(card, cell), Card.progress(card, cell),
                    0);
        }
    }

    /**
     * If the last access ended an array loop, or a bulk operation, then its access to the element that is wanted is
     * known too.
     */
    private static void noteLast(LoggedThread thread, int kind, Shadow shadow, Object object, int owner, long index) {
        boolean writes = kind == Records.SKIPPED_WRITE;
        int cell = writes ? Card.WHOLE + Card.CELL_BYTES : Card.WHOLE;
        long step = Card.step(shadow.card, cell);
        long progress = Card.progress(shadow.card, cell);
        note(thread, kind, shadow, object, owner, step, progress, Card.index(shadow.card, writes));
        long back = index < 0 ? 0 : Trail.tripsBack(shadow.card, writes, progress, index);
        long accesses = back == 0 ? 0 : back * Trail.accesses(shadow.card, writes);
        if (back > 0 && accesses == 0) {
            note(thread, kind, shadow, object, owner, step, progress, index);
        } else if (back > 0 && accesses < (int) progress && back < (step & 0xffff_ffffL)) {
            note(thread, kind, shadow, object, owner, step - back, progress - accesses, index);
        }
    }

    private static void note(LoggedThread thread, int kind, Shadow shadow, Object object, int owner, long step,
            long progress, long index) {
        Site site = step == 0 ? null : Sites.peek((int) (step >>> 32));
        if (site == null) {
            return;
        }
        site.credit = Math.max(site.credit, Site.WARM_UP);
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
            boolean isOverwritten = Card.progress(shadow.card, field.cells + Card.CELL_BYTES) > progress;
            value = base == null || isOverwritten ? Log.UNKNOWN : Values.read(base, slot, field.type);
        } else if (info != null && info.elementType != 0 && slot >= 0) {
            name = info.nameId();
            value = slot < Memory.lengthOf(object) ? info.readElement(object, slot) : 0;
        } else {
            // A JDK object, or a range of an array that was too long to log: the index holds the access's flags.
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
