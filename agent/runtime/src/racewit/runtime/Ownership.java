package racewit.runtime;

/**
 * Leaves out of the log what hot sites do to objects that one thread owns.
 *
 * <p>Such an object keeps only its last read and write. When a second thread touches it, those two are logged as
 * notes, and their sites log everything again for a while, since their objects are not so private after all.
 */
final class Ownership {
    private Ownership() {
    }

    /** Whether this access need not be logged. If so, it has been noted in the shadow. */
    static boolean skip(Actor actor, Site site, int visit, Shadow shadow, int index, boolean writes) {
        if (shadow.owner != actor.number || !Agent.summarising) {
            return false;
        }
        if (site.credit > 0) {
            site.credit--;
            return false;
        }
        remember(actor, site, visit, shadow, index, writes);
        return true;
    }

    static void remember(Actor actor, Site site, int visit, Shadow shadow, int index, boolean writes) {
        long step = (long) site.id << 32 | visit & 0xffff_ffffL;
        if (writes) {
            shadow.writeStep = step;
            shadow.writeIndex = index;
            shadow.writePosition = actor.log.position;
        } else {
            shadow.readStep = step;
            shadow.readIndex = index;
            shadow.readPosition = actor.log.position;
        }
    }

    /** Logs that the object is shared. Its base is null if the second thread uses it only as a synchroniser. */
    static void share(Actor actor, Shadow shadow, Object base, int owner) {
        actor.log.note(Records.SHARED_NOTE, 0, 0, shadow.id, 0, 0, 0, 0);
        Site logged = Sites.peek(shadow.lastSite);
        if (logged != null) {
            logged.credit = Site.WARM_UP;
        }
        Object object = base != null ? base : shadow.object;
        note(actor, Records.SKIPPED_READ, shadow, object, owner);
        note(actor, Records.SKIPPED_WRITE, shadow, object, owner);
    }

    private static void note(Actor actor, int kind, Shadow shadow, Object object, int owner) {
        boolean writes = kind == Records.SKIPPED_WRITE;
        long step = writes ? shadow.writeStep : shadow.readStep;
        Site site = step == 0 ? null : Sites.peek((int) (step >>> 32));
        if (site == null) {
            return;
        }
        site.credit = Site.WARM_UP;
        int head = kind | (site.is(Site.SILENT) ? Records.SILENT : 0);
        long position = (writes ? shadow.writePosition : shadow.readPosition) & 0xffff_ffffL;
        long slot = writes ? shadow.writeIndex : shadow.readIndex;
        ClassInfo info = object == null ? null : ClassInfo.of(object.getClass());
        long value = 0;
        long origin = (long) owner << 40;
        int name = 0;
        if (site.field != null) {
            Field field = site.field;
            Object base = field.isStatic ? field.declaring.type() : object;
            slot = field.offset;
            name = field.nameId();
            value = base == null ? 0 : Memory.read(base, slot, field.type);
        } else if (info != null && info.elementType != 0 && slot >= 0) {
            name = info.nameId();
            value = slot < java.lang.reflect.Array.getLength(object) ? info.readElement(object, slot) : 0;
        } else {
            // A JDK object, or a range of an array that was too long to log: the index holds the access's flags.
            origin |= 1;
            head |= (int) ~slot;
            name = info == null ? 0 : ContainerOperation.nameOf(shadow, info);
        }
        actor.log.note(head, Log.step(site, (int) step), position, shadow.id, name, slot, value, origin);
    }
}
