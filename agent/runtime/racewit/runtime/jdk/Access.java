package racewit.runtime.jdk;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.record.Log;
import racewit.runtime.record.Ownership;
import racewit.runtime.record.Rereads;
import racewit.runtime.record.Stretch;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Traits;

/** The field or array access that a thread is making. The shadow stays locked until the instruction has run. */
@Contended
public final class Access {
    private final ProgramThread thread;
    private final Log log;

    /** The site's id; 0 between accesses. */
    private int siteId;
    private Shadow shadow;
    /** Null if the shadow has it. */
    private Object base;
    private long offset;
    private char type;
    /** Where the log has its {@linkplain Log#draft draft}; 0 if it is to be logged from the fields below. */
    private long draft;
    private int visit;
    private int head;
    private int name;
    private long slot;
    private long old;

    Access(ProgramThread thread) {
        this.thread = thread;
        log = thread.log;
    }

    /**
     * Begins an access to a field of an object. The site is null if it has not run yet. Gives the token: an access
     * to {@link #end}, a stretch to leave, or null if nothing is left to do.
     */
    @DontInline
    public static Object field(Object object, Site site, int id) {
        try {
            ProgramThread thread = ProgramThread.current();
            if (site == null || site.home == 0 || site.field == null || object == null || !isFree(thread)) {
                return beginField(object, id);
            }
            Shadow shadow = Shadows.peek(object, site.home);
            if (shadow == null) {
                return Ownership.takesField(thread, site, object) ? null : beginField(object, id);
            }
            return fieldOf(thread, site, shadow, object);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /** Likewise, for a static field. */
    @DontInline
    public static Object staticField(Site site, int id) {
        try {
            ProgramThread thread = ProgramThread.current();
            Shadow shadow = site == null ? null : site.statics;
            return shadow != null && isFree(thread) ? fieldOf(thread, site, shadow, null) : beginField(null, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /** Likewise, for an element. */
    @DontInline
    public static Object element(Object array, int index, Site site, int id) {
        try {
            ProgramThread thread = ProgramThread.current();
            if (site == null || !hasElement(array, index) || !isFree(thread)) {
                return beginElement(array, index, id);
            }
            StandIn standIn = thread.standInOf(array, id);
            if (!(standIn.held instanceof Shadow shadow && shadow.owner == Shadow.SHARED && isSteady(thread))) {
                return Ownership.takesElement(thread, site, standIn, index) ? null : beginElement(array, index, id);
            }
            int visit = thread.visit(site);
            Stretch stretch = Stretch.ifLong(thread, site, 1);
            int head = site.accessHead | thread.silence;
            boolean isFolded = Rereads.takeElement(thread, site, visit, shadow, array, index, stretch != null)
                    || stretch != null && stretch.takesElement(site, visit, shadow, array, index, head);
            return isFolded ? thread.stretch : thread.access.lockElement(site, visit, shadow, array, index);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    @ForceInline
    private static Object fieldOf(ProgramThread thread, Site site, Shadow shadow, Object object) {
        if (shadow.owner != Shadow.SHARED || !isSteady(thread)) {
            return Ownership.takesField(thread, site, shadow) ? null : beginField(object, site.id);
        }
        Field field = site.field;
        int visit = thread.visit(site);
        Stretch stretch = field.isVolatile ? null : Stretch.ifLong(thread, site, 1);
        if (!field.isVolatile && Rereads.takeField(thread, site, visit, shadow, stretch != null)
                || stretch != null && stretch.takesField(site, visit, shadow)) {
            return thread.stretch;
        }
        return thread.access.lockField(site, visit, shadow, field.isStatic ? field.declaring.type() : null, field);
    }

    /** Whether the thread's access may be left out, if it owns the object. */
    @ForceInline
    private static boolean isFree(ProgramThread thread) {
        return thread != null && thread.quickNumber != ThreadState.SLOW && !thread.isDueToLog() && !Agent.exhausted;
    }

    /** Whether such a thread's access to a shared object needs only to be logged: nothing else is open. */
    @ForceInline
    private static boolean isSteady(ProgramThread thread) {
        return !Scheduling.hearsAll() && thread.access.siteId == 0 && Agent.recording;
    }

    @ForceInline
    private static boolean isUnsteered(ProgramThread thread) {
        return thread.quickNumber != ThreadState.SLOW && !Scheduling.hearsAll();
    }

    private static boolean hasElement(Object array, int index) {
        return array != null && index >= 0 && index < Memory.lengthOf(array);
    }

    @DontInline
    private static Access beginField(Object object, int id) {
        ProgramThread thread = ProgramThread.at(id);
        if (thread == null) {
            return null;
        }
        Site site = Sites.get(id);
        Field field = site.resolveField(thread);
        if (field == null || field.isFinal || field.isStatic != site.is(Traits.STATIC)
                || site.is(Traits.SYNCHRONISATION_ONLY) && !field.isVolatile) {
            site.ignored = field != null;
            return null;
        }
        int visit = thread.step(site);
        Object base = field.isStatic ? field.declaring.type() : object;
        if (base == null) {
            return null;
        }
        site.openFastPaths();
        Shadow shadow = field.isStatic ? field.declaring.statics()
                : field.declaring.shadowOffset > 0 ? Shadows.inField(base, field.declaring.shadowOffset)
                : Shadows.of(base);
        Access access = thread.access;
        return access.admit(site, visit, shadow, base, field.offset, !field.isVolatile)
                ? access.lockField(site, visit, shadow, shadow.object == null ? base : null, field)
                : access.unlogged(site, visit);
    }

    @DontInline
    private static Access beginElement(Object array, int index, int id) {
        ProgramThread thread = ProgramThread.at(id);
        if (thread == null) {
            return null;
        }
        Site site = Sites.get(id);
        int visit = thread.step(site);
        if (!hasElement(array, index)) {
            return null;
        }
        Access access = thread.access;
        Shadow shadow = thread.standInOf(array, id).shadow();
        return access.admit(site, visit, shadow, array, index, true)
                ? access.lockElement(site, visit, shadow, array, index) : access.unlogged(site, visit);
    }

    /** Waits for the step's turn, and gives whether the access is to be logged. */
    @ForceInline
    private boolean admit(Site site, int number, Shadow subject, Object object, long part, boolean plain) {
        log.keepCounting();
        Scheduling.before(thread, site, number, subject, part);
        subject.touch(thread, object, part);
        return Agent.recording && !(plain && Ownership.skips(thread, site, number, subject, (int) part));
    }

    /** A plan must hear of the end of an access that is not logged. */
    private Access unlogged(Site site, int number) {
        if (!thread.isSteered() && !site.isWatched) {
            return null;
        }
        siteId = site.id;
        visit = number;
        return this;
    }

    @ForceInline
    private Access lockField(Site site, int number, Shadow subject, Object object, Field field) {
        describe(site, field.isVolatile ? Flags.VOLATILE : 0, field.offset, field.offset, field.type);
        name = field.nameId();
        base = object;
        return lock(site, number, subject);
    }

    @ForceInline
    private Access lockElement(Site site, int number, Shadow subject, Object array, int index) {
        ClassInfo info = ClassInfo.of(array.getClass());
        describe(site, 0, index, info.elementBase + index * info.elementSize, info.elementType);
        name = info.nameId();
        base = array;
        return lock(site, number, subject);
    }

    /** This comes first, so that an access that overflows the stack halfway is abandoned. */
    @ForceInline
    private void describe(Site site, int flags, long part, long address, char valueType) {
        siteId = site.id;
        head = flags | site.accessHead | thread.silence;
        slot = part;
        offset = address;
        type = valueType;
    }

    @DontInline
    private Access lock(Site site, int number, Shadow subject) {
        visit = number;
        shadow = subject;
        if (site.is(Traits.WRITES)) {
            subject.lock(thread);
        } else {
            subject.lockToRead(thread);
        }
        log.announce(head, subject, slot);
        old = site.is(Traits.WRITES) ? read() : 0;
        if (isUnsteered(thread) && log.isRoutine(head, site, visit, subject, slot)) {
            draft = log.draft(head, site, visit, subject, name, slot, old);
        }
        return this;
    }

    @ForceInline
    private long read() {
        return Values.read(base != null ? base : shadow.object, offset, type);
    }

    /** The instruction has run. */
    @DontInline
    public void end() {
        if (!log.isDraft(draft)) {
            endUndrafted();
            return;
        }
        try {
            long value = read();
            log.complete(value);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
        letGo();
    }

    @DontInline
    private void endUndrafted() {
        if (siteId == 0) {
            return;
        }
        Site site = Sites.peek(siteId);
        try {
            if (shadow != null) {
                log.access(head, site, visit, shadow, name, slot, read(), old);
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
        letGo();
        Scheduling.after(thread, site, visit);
    }

    /** Lets go of an access, if there is one, as when its instruction has thrown. */
    public void abandon() {
        if (siteId != 0) {
            letGo();
        } else if (thread.stretch != null) {
            thread.stretch.leave();
        }
    }

    @ForceInline
    private void letGo() {
        if (shadow != null) {
            shadow.unlock(thread);
        }
        siteId = 0;
        draft = 0;
        shadow = null;
        base = null;
    }
}
