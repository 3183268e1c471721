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
import racewit.runtime.vm.Records;

/** One thread's entries to monitors and exits from them. */
public final class Monitors {
    /** The slot of an object's monitor, as against other locks that the object stands for. */
    static final long SLOT = 0;

    private final ProgramThread thread;
    /** The synchronized methods that are running, innermost last. */
    private Object[] monitors = new Object[0];
    private int[] sites = new int[0];
    private int depth;
    /** An entry for each hold on a monitor. */
    private final IdentityList<Shadow> held = new IdentityList<>();

    /** The block that is being entered. */
    private Object monitor;
    private Site entering;
    private int visit;

    Monitors(ProgramThread thread) {
        this.thread = thread;
    }

    @ForceInline
    public void beforeBlock(Object object, Site site) {
        visit = thread.step(site);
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
            acquired(entered, entering, visit);
        }
    }

    /** The hook comes after the instruction, which keeps the method's monitors balanced for the JIT. */
    @ForceInline
    public void afterBlock(Object object, Site site) {
        int number = thread.step(site);
        released(object, site, number, Flags.LATE);
        Scheduling.after(thread, site, number);
        thread.log.flushIfDue();
    }

    /** The JVM has taken the monitor already. If it is not this step's turn, the thread gives it back until it is. */
    @ForceInline
    public void enterMethod(Object object, Site site) {
        int number = thread.step(site);
        if (thread.isSteered()) {
            Scheduling.get().entered(thread, object, held.lastIndexOf(Shadows.of(object)) >= 0, site, number);
        }
        if (depth == monitors.length) {
            monitors = Arrays.copyOf(monitors, 2 * depth + 4);
            sites = Arrays.copyOf(sites, monitors.length);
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
        monitors[depth] = null;
        int number = thread.step(site);
        Scheduling.before(thread, site, number, null, 0);
        released(object, site, number, 0);
        Scheduling.after(thread, site, number);
        Scheduling.get().leaving(object);
    }

    /** The step at which the thread is entering a block, or 0. */
    long enteringStep() {
        return monitor == null ? 0 : Log.step(entering, visit);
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
        thread.log.sampleStack(site, number)
                .addInline(Records.ACQUIRE, site, number, shadow.id, nameOf(object, info), SLOT, 0, 0);
        Scheduling.after(thread, site, number);
    }

    /** A release keeps the stamp of the record before it, so it comes before the next acquire however late it is. */
    @DontInline
    private void released(Object object, Site site, int number, int flags) {
        ClassInfo info = ClassInfo.of(object.getClass());
        Shadow shadow = Shadows.of(object, info);
        letGo(shadow);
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
