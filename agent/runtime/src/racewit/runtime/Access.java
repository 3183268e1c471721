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
            Actor actor = Actor.current();
            Site site = isSteady(actor) ? Sites.peek(id) : null;
            Field field = site == null || object == null ? null : site.field;
            long home = field == null ? 0 : site.home;
            Shadow shadow = home == 0 ? null : Shadows.peek(object, home);
            if (shadow == null || shadow.owner != Shadow.SHARED) {
                return beginField(object, id);
            }
            actor.access.note(site, actor.strand.visit(site), shadow, field.offset);
            return actor.access.lockField(site, shadow, field);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /** Begins an access to an element. */
    @DontInline
    static Access element(Object array, int index, int id) {
        try {
            Actor actor = Actor.current();
            Site site = isSteady(actor) ? Sites.peek(id) : null;
            Shadow shadow = site == null || !hasElement(array, index) ? null : actor.cachedShadow(array, id);
            if (shadow == null || shadow.owner != Shadow.SHARED) {
                return beginElement(array, index, id);
            }
            actor.access.note(site, actor.strand.visit(site), shadow, index);
            actor.access.base = array;
            return actor.access.lockElement(site, shadow, array, index);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /** Whether an access to a shared object needs only to be logged: nothing steers the thread, and nothing is open. */
    @ForceInline
    private static boolean isSteady(Actor actor) {
        return actor != null && actor.quickNumber != Actor.SLOW && actor.access.siteId == 0 && Agent.recording
                && !Agent.serial;
    }

    private static boolean hasElement(Object array, int index) {
        return array != null && index >= 0 && index < Array.getLength(array);
    }

    @DontInline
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
        site.openFastPaths();
        Shadow shadow = field.isStatic ? field.declaring.statics()
                : field.declaring.shadowOffset > 0 ? Shadows.inField(base, field.declaring.shadowOffset)
                : Shadows.of(base);
        Access access = actor.access;
        return access.admit(site, visit, shadow, base, field.offset, !field.isVolatile)
                ? access.lockField(site, shadow, field) : access.inReplay();
    }

    @DontInline
    private static Access beginElement(Object array, int index, int id) {
        Actor actor = Actor.at(id);
        if (actor == null) {
            return null;
        }
        Site site = Sites.get(id);
        int visit = actor.step(site);
        if (!hasElement(array, index)) {
            return null;
        }
        Access access = actor.access;
        Shadow shadow = actor.entryOfArray(array, id).shadow;
        return access.admit(site, visit, shadow, array, index, true) ? access.lockElement(site, shadow, array, index)
                : access.inReplay();
    }

    /** Waits for the step's turn, and gives whether the access is to be logged. */
    @ForceInline
    private boolean admit(Site at, int number, Shadow subject, Object object, long part, boolean plain) {
        actor.strand.before(at, number, subject, part);
        subject.touch(actor, object, part);
        boolean logs = Agent.recording
                && !(plain && Ownership.skip(actor, at, number, subject, (int) part, at.is(Site.WRITES)));
        if (logs || actor.strand.role != null) {
            note(at, number, logs ? subject : null, part);
            base = logs && subject.object == null ? object : null;
        }
        return logs;
    }

    private void note(Site at, int number, Shadow subject, long part) {
        siteId = at.id;
        visit = number;
        shadow = subject;
        slot = part;
    }

    private Access inReplay() {
        return siteId == 0 ? null : this;
    }

    @ForceInline
    private Access lockField(Site site, Shadow subject, Field field) {
        return lock(site, subject, field.isVolatile ? Records.VOLATILE : 0, field.nameId(), field.offset, field.type);
    }

    @ForceInline
    private Access lockElement(Site site, Shadow subject, Object array, int index) {
        ClassInfo info = ClassInfo.of(array.getClass());
        return lock(site, subject, 0, info.nameId(), info.elementBase + index * info.elementSize, info.elementType);
    }

    @ForceInline
    private Access lock(Site site, Shadow subject, int flags, int nameId, long address, char valueType) {
        head = flags | site.accessHead | actor.silence;
        name = nameId;
        offset = address;
        type = valueType;
        if (site.is(Site.WRITES)) {
            subject.lock(actor);
            old = read();
        } else {
            subject.lockToRead(actor);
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
                actor.log.accessInline(head, ended, visit, shadow, name, slot, read(), old);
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
