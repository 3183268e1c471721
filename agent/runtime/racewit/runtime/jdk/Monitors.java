package racewit.runtime.jdk;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.record.Log;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.LockSlots;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** One thread's entries to monitors and exits from them. */
public final class Monitors {
    /** The slot of an object's monitor, as against other locks that the object stands for. */
    static final long SLOT = LockSlots.MONITOR;

    private final ProgramThread thread;
    /** The synchronized methods that are running, innermost last. Null is a monitor that a model stands for. */
    private Object[] monitors = new Object[0];
    private int[] sites = new int[0];
    private int depth;
    private int jdkSections;
    /** An entry for each hold on a monitor. */
    private final IdentityList<Shadow> held = new IdentityList<>();

    /** The block that is being entered. It has no site if a model stands for it. */
    private Object monitor;
    private Site entering;
    private int visit;

    Monitors(ProgramThread thread) {
        this.thread = thread;
    }

    @ForceInline
    public void beforeBlock(Object object, Site site) {
        if (site.is(Traits.SYNCHRONISATION_ONLY) && object != null && callTaking(object) != null) {
            entering = null;
            monitor = object;
            return;
        }
        visit = step(site);
        if (object != null) {
            entering = site;
            monitor = object;
            Scheduling.before(thread, site, visit, null, 0);
        }
    }

    @ForceInline
    public void inBlock() {
        if (monitor != null) {
            Object entered = monitor;
            monitor = null;
            if (entering == null) {
                leaveToModel(entered);
            } else {
                acquired(entered, entering, visit);
            }
        }
    }

    /** The hook comes after the instruction, which keeps the method's monitors balanced for the JIT. */
    @ForceInline
    public void afterBlock(Object object, Site site) {
        if (site.is(Traits.SYNCHRONISATION_ONLY) && callTaking(object) != null) {
            return;
        }
        int number = step(site);
        released(object, site, number, Flags.LATE);
        Scheduling.after(thread, site, number);
        thread.log.flushIfDue();
    }

    /** The JVM has taken the monitor already. If it is not this step's turn, the thread gives it back until it is. */
    @ForceInline
    public void enterMethod(Object object, Site site) {
        if (depth == monitors.length) {
            monitors = Arrays.copyOf(monitors, 2 * depth + 4);
            sites = Arrays.copyOf(sites, monitors.length);
        }
        if (site.is(Traits.SYNCHRONISATION_ONLY) && leaveToModel(object)) {
            sites[depth++] = site.method;
            return;
        }
        int number = step(site);
        if (thread.isSteered() || site.isWatched) {
            Scheduling.get().entered(thread, object, held.lastIndexOf(Shadows.of(object)) >= 0, site, number);
        }
        acquired(object, site, number);
        monitors[depth] = object;
        sites[depth++] = site.method;
    }

    @ForceInline
    public void exitMethod(Site site) {
        if (depth == 0 || sites[depth - 1] != site.method) {
            return;
        }
        Object object = monitors[--depth];
        if (object == null) {
            return;
        }
        monitors[depth] = null;
        int number = step(site);
        Scheduling.before(thread, site, number, null, 0);
        released(object, site, number, 0);
        Scheduling.after(thread, site, number);
        Scheduling.get().leaving(object);
    }

    @ForceInline
    private int step(Site site) {
        if (thread.passed != null && site.is(Traits.SYNCHRONISATION_ONLY)) {
            thread.passed.endLatest();
        }
        return thread.step(site);
    }

    /** The running call to a synchronised container that takes this monitor, or null. */
    @DontInline
    private Call callTaking(Object object) {
        Call call = thread.call;
        while (call != null && !(call.binding.operation instanceof ContainerOperation it && it.takes(call, object))) {
            call = call.outer;
        }
        return call;
    }

    /** Tells such a call that it has the monitor. Gives whether there is one. */
    private boolean leaveToModel(Object object) {
        Call call = callTaking(object);
        if (call != null) {
            call.binding.operation.point(call, object);
        }
        return call != null;
    }

    /** Whether the JDK's own code holds a monitor. */
    boolean isInJdkSection() {
        return jdkSections > 0;
    }

    /** What the JDK does to a synchronised wrapper, it may do to the container inside, where nothing is traced. */
    @DontInline
    private void enterJdkSection(Object object, ClassInfo info, Site site) {
        jdkSections++;
        Object inside = Models.tableOf(info).mutex == 0 ? object : Models.behind(object);
        if (inside != object && (thread.passed == null || !thread.passed.has(inside))) {
            Shadow shadow = Shadows.of(inside);
            Functions.access(thread, Records.MUTATE, site, shadow,
                    shadow.containerName(ClassInfo.of(inside.getClass())));
        }
    }

    /** The step at which the thread is entering a block, or 0. */
    long enteringStep() {
        return monitor == null || entering == null ? 0 : Log.step(entering, visit);
    }

    /** Notes a hold on a monitor. */
    void hold(Shadow shadow) {
        shadow.lockedBy(thread);
        thread.locks++;
        held.add(shadow);
    }

    void letGo(Shadow shadow) {
        thread.locks--;
        held.remove(shadow);
    }

    @DontInline
    private void acquired(Object object, Site site, int number) {
        ClassInfo info = ClassInfo.of(object.getClass());
        Shadow shadow = Shadows.of(object, info);
        shadow.touch(thread, object);
        // The stamp orders the section after the last one, and only another thread's can call for a new stamp.
        if (shadow.owner != thread.number) {
            thread.log.after(shadow.releaseStamp());
        }
        hold(shadow);
        boolean isInJdk = site.is(Traits.SYNCHRONISATION_ONLY);
        // There, a stack is of use only to a deadlock.
        if (!isInJdk || thread.locks > jdkSections + 1) {
            thread.log.sampleStack(site, number);
        }
        thread.log.addInline(Records.ACQUIRE | (isInJdk ? Console.blindness(site, object) : 0), site, number, shadow.id,
                nameOf(object, info), SLOT, 0, 0);
        if (isInJdk) {
            enterJdkSection(object, info, site);
        }
        Scheduling.after(thread, site, number);
    }

    /** A release keeps the stamp of the record before it, so it comes before the next acquire however late it is. */
    @DontInline
    private void released(Object object, Site site, int number, int flags) {
        ClassInfo info = ClassInfo.of(object.getClass());
        Shadow shadow = Shadows.of(object, info);
        letGo(shadow);
        jdkSections -= site.is(Traits.SYNCHRONISATION_ONLY) ? 1 : 0;
        shadow.touch(thread, null);
        thread.log.addInline(Records.RELEASE | flags, site, number, shadow.id, nameOf(object, info), SLOT, 0, 0);
        if (held.lastIndexOf(shadow) < 0) {
            shadow.releasedBy(thread, thread.log.stamp());
        }
    }

    static int nameOf(Object monitor) {
        return nameOf(monitor, ClassInfo.of(monitor.getClass()));
    }

    private static int nameOf(Object monitor, ClassInfo info) {
        return monitor instanceof Class<?> type ? ClassInfo.of(type).monitorNameId() : info.nameId();
    }
}
