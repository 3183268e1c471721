package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.LoopTrail;
import racewit.runtime.state.Owned;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/**
 * Leaves out of the log what hot sites do to objects that one thread owns.
 *
 * <p>Such an object keeps only its last read and write. When a second thread touches it, those two are logged as
 * notes, and their sites log everything again for a while, since their objects are not so private after all.
 */
public final class Ownership {
    private Ownership() {
    }

    /** The fast path for a field: a hot site, and an object that this thread owns. The JIT inlines all of it. */
    public static boolean skipsField(Object object, Site site, boolean writes) {
        if (Agent.neverRecords()) {
            return site != null && (site.ignored || site.field != null && onlyCounts(site));
        }
        if (site == null || site.shadowOffset <= 0 || object == null) {
            return site != null && site.ignored;
        }
        Owned owned = Owned.of(Memory.UNSAFE.getReference(object, site.shadowOffset));
        ThreadState thread = ThreadState.current();
        if (owned == null || owned.object != object || !isQuick(thread, site, owned) || !thread.isBusyAt(site)) {
            return false;
        }
        remember(thread, site, thread.visitBusily(site, 1), owned, writes);
        return true;
    }

    /** Likewise, for the first access to an object, or for a logical thread that has taken few steps. */
    @DontInline
    public static boolean takesField(ThreadState thread, Site site, Object object) {
        if (site.shadowOffset <= 0 || thread.quickNumber == ThreadState.SLOW || Agent.exhausted) {
            return false;
        }
        Owned known = Owned.of(Memory.UNSAFE.getReference(object, site.shadowOffset));
        Owned owned = known != null ? known : new Owned.Bare(object, thread.number);
        if (owned.object != object || !isQuick(thread, site, owned)
                || known == null && !Memory.UNSAFE.compareAndSetReference(object, site.shadowOffset, null, owned)) {
            return false;
        }
        remember(thread, site, thread.visit(site), owned, site.is(Traits.WRITES));
        return true;
    }

    public static boolean skipsElement(Object array, int index, Site site, boolean writes) {
        if (Agent.neverRecords()) {
            return site != null && onlyCounts(site);
        }
        ThreadState thread = site == null || !Agent.summarising ? null : ThreadState.current();
        Shadow shadow = thread == null || array == null ? null : thread.cachedShadow(array, site.id);
        if (shadow == null || !isQuick(thread, site, shadow) || !thread.isBusyAt(site)) {
            return false;
        }
        remember(thread, site, thread.visitBusily(site, 1), shadow, index, writes);
        return true;
    }

    /** Likewise, for a logical thread that has taken few steps. */
    public static boolean takesElement(ThreadState thread, Site site, Shadow shadow, int index) {
        if (!Agent.summarising || !isQuick(thread, site, shadow)) {
            return false;
        }
        remember(thread, site, thread.visit(site), shadow, index, site.is(Traits.WRITES));
        return true;
    }

    /** The fast path where nothing is recorded: an access that no plan waits for is only counted. */
    private static boolean onlyCounts(Site site) {
        ThreadState thread = ThreadState.visible();
        if (thread == null || !thread.isFreeAt(site, 1)) {
            return false;
        }
        thread.visit(site);
        return true;
    }

    private static boolean isQuick(ThreadState thread, Site site, Owned owned) {
        return thread != null && owned.owner == thread.quickNumber && site.credit <= 0;
    }

    /** Whether this access need not be logged. If so, it has been noted in the shadow. */
    public static boolean skip(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        if (shadow.owner != thread.number || !Agent.summarising) {
            return false;
        }
        if (site.credit > 0) {
            site.credit--;
            return false;
        }
        remember(thread, site, visit, shadow, index, writes);
        return true;
    }

    public static void remember(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        remember(thread, site, visit, shadow, writes);
        if (writes) {
            shadow.writeIndex = index;
        } else {
            shadow.readIndex = index;
        }
    }

    private static void remember(ThreadState thread, Site site, int visit, Owned owned, boolean writes) {
        long step = (long) site.id << 32 | visit & 0xffff_ffffL;
        long progress = leaveOut(thread, 1);
        if (writes) {
            owned.writeStep = step;
            owned.writeProgress = progress;
        } else {
            owned.readStep = step;
            owned.readProgress = progress;
        }
    }

    /** Counts so many accesses, and gives the thread's progress. The count must not carry into the high half. */
    static long leaveOut(ThreadState thread, long accesses) {
        thread.progress = thread.progress + (accesses & Integer.MAX_VALUE) & ~(1L << 31);
        return thread.progress;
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
            logged.credit = Site.WARM_UP;
        }
        Object object = base != null ? base : shadow.object;
        noteLast(thread, Records.SKIPPED_READ, shadow, object, owner, index);
        noteLast(thread, Records.SKIPPED_WRITE, shadow, object, owner, index);
    }

    /**
     * If the last access ended an array loop, then that array loop's access to the element that is wanted is known too.
     */
    private static void noteLast(LoggedThread thread, int kind, Shadow shadow, Object object, int owner, long index) {
        boolean writes = kind == Records.SKIPPED_WRITE;
        long step = writes ? shadow.writeStep : shadow.readStep;
        long progress = writes ? shadow.writeProgress : shadow.readProgress;
        int last = writes ? shadow.writeIndex : shadow.readIndex;
        note(thread, kind, shadow, object, owner, step, progress, last);
        ShadowExtras extras = shadow.extrasIfAny();
        LoopTrail trail = extras == null ? null : extras.trail(writes);
        long back = trail == null || trail.progress != progress ? 0 : trail.tripsBack(last, index);
        if (back > 0 && back * trail.accesses < (int) progress && back < (step & 0xffff_ffffL)) {
            note(thread, kind, shadow, object, owner, step - back, progress - back * trail.accesses, index);
        }
    }

    private static void note(LoggedThread thread, int kind, Shadow shadow, Object object, int owner, long step,
            long progress, long index) {
        Site site = step == 0 ? null : Sites.peek((int) (step >>> 32));
        if (site == null) {
            return;
        }
        site.credit = Site.WARM_UP;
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
            value = base == null ? 0 : Values.read(base, slot, field.type);
        } else if (info != null && info.elementType != 0 && slot >= 0) {
            name = info.nameId();
            value = slot < java.lang.reflect.Array.getLength(object) ? info.readElement(object, slot) : 0;
        } else {
            // A JDK object, or a range of an array that was too long to log: the index holds the access's flags.
            origin |= NoteFields.OF_OBJECT;
            head |= (int) ~slot;
            name = info == null ? 0 : shadow.containerName(info);
        }
        // The value is that of now. A write that was logged may have come since the access.
        Memory.UNSAFE.loadFence();
        value = shadow.writes > 0 ? Log.UNKNOWN : value;
        thread.log.note(head, Log.step(site, (int) step), position, shadow.id, name, slot, value, origin);
    }
}
