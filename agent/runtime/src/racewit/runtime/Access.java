package racewit.runtime;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** The field or array access that a thread is making. The shadow stays locked until the instruction has run. */
@Contended
final class Access {
    private final Actor actor;

    /** The site's id; 0 between accesses. */
    private int siteId;
    private int visit;
    private Shadow shadow;
    /** Null if the shadow has it. */
    private Object base;
    private long offset;
    private char type;
    private int head;
    private int name;
    private long slot;
    private long old;

    Access(Actor actor) {
        this.actor = actor;
    }

    /** Begins an access to a field of an object, or to a static field. Gives null if nothing is left to do after it. */
    @DontInline
    static Access field(Object object, int id) {
        try {
            return beginField(object, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /** Begins an access to an element. */
    @DontInline
    static Access element(Object array, int index, int id) {
        try {
            return beginElement(array, index, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    @ForceInline
    private static Access beginField(Object object, int id) {
        Actor actor = Actor.at(id);
        if (actor == null) {
            return null;
        }
        Site site = Sites.get(id);
        Field field = site.resolveField(actor);
        if (field == null || field.isFinal || field.isStatic != site.is(Site.STATIC)) {
            site.ignored = field != null;
            return null;
        }
        int visit = actor.step(site);
        Object base = field.isStatic ? field.declaring.type() : object;
        if (base == null) {
            return null;
        }
        Shadow shadow = field.isStatic ? field.declaring.statics()
                : field.declaring.shadowOffset > 0 ? Shadows.inField(base, field.declaring.shadowOffset)
                : Shadows.of(base);
        if (site.shadowOffset == 0) {
            site.chooseFastPath();
        }
        Access access = actor.access;
        if (!access.admit(site, visit, shadow, base, field.offset, !field.isVolatile)) {
            return access.inReplay();
        }
        return access.begin(site, field.isVolatile ? Records.VOLATILE : 0, field.nameId(), field.offset, field.type);
    }

    @ForceInline
    private static Access beginElement(Object array, int index, int id) {
        Actor actor = Actor.at(id);
        if (actor == null) {
            return null;
        }
        Site site = Sites.get(id);
        int visit = actor.step(site);
        if (array == null || index < 0 || index >= Array.getLength(array)) {
            return null;
        }
        Access access = actor.access;
        if (!access.admit(site, visit, actor.entryOfArray(array, id).shadow, array, index, true)) {
            return access.inReplay();
        }
        ClassInfo info = ClassInfo.of(array.getClass());
        return access.begin(site, 0, info.nameId(), info.elementBase + index * info.elementSize, info.elementType);
    }

    /** Waits for the step's turn, and gives whether the access is to be logged. */
    @ForceInline
    private boolean admit(Site at, int number, Shadow subject, Object object, long part, boolean plain) {
        actor.strand.before(at, number, subject, part);
        subject.touch(actor, object, part);
        boolean logs = Agent.recording
                && !(plain && Ownership.skip(actor, at, number, subject, (int) part, at.is(Site.WRITES)));
        if (logs || actor.strand.role != null) {
            siteId = at.id;
            visit = number;
            shadow = logs ? subject : null;
            base = logs && subject.object == null ? object : null;
            slot = part;
        }
        return logs;
    }

    private Access inReplay() {
        return siteId == 0 ? null : this;
    }

    @ForceInline
    private Access begin(Site site, int flags, int nameId, long address, char valueType) {
        head = flags | actor.flagsAt(site) | (site.is(Site.WRITES) ? Records.WRITE : Records.READ);
        name = nameId;
        offset = address;
        type = valueType;
        if (site.is(Site.WRITES)) {
            shadow.lock(actor);
            old = read();
        } else {
            shadow.lockToRead(actor);
        }
        return this;
    }

    private long read() {
        return Memory.read(base != null ? base : shadow.object, offset, type);
    }

    /** The instruction has run. */
    @DontInline
    void end() {
        if (siteId == 0) {
            return;
        }
        Site ended = Sites.peek(siteId);
        try {
            if (shadow != null) {
                actor.log.access(head, ended, visit, shadow, name, slot, read(), old);
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
        abandon();
        actor.strand.after(ended, visit);
    }

    /** Lets go of an access, if there is one, as when its instruction has thrown. */
    void abandon() {
        if (siteId != 0) {
            if (shadow != null) {
                shadow.unlock(actor);
            }
            siteId = 0;
            shadow = null;
            base = null;
        }
    }
}
