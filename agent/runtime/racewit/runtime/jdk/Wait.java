package racewit.runtime.jdk;

import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.WaitSet;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Wakes;

/** One wait on a monitor or a condition. */
public final class Wait {
    private final ProgramThread thread;
    private final Site site;
    private final int visit;
    private final WaitSet set;
    private final long nanos;
    private final long began = System.nanoTime();
    private final boolean interruptible;
    private boolean signalled;
    /** False if the thread was interrupted before it began, and so never let go of the lock. */
    private boolean waits;

    private Wait(ProgramThread thread, Site site, WaitSet set, long nanos, boolean interruptible) {
        this.thread = thread;
        this.site = site;
        this.set = set;
        this.nanos = nanos;
        this.interruptible = interruptible;
        thread.interruptCall();
        visit = thread.visitTwice(site);
    }

    /** Begins a wait. Gives null if it is not recorded, or if the call is about to throw for misuse. */
    public static Wait begin(Object object, boolean isCondition, long nanos, boolean interruptible, int id) {
        ProgramThread thread = ProgramThread.at(id);
        WaitSet set = thread == null ? null : WaitSet.of(object, isCondition);
        if (set == null) {
            return null;
        }
        Wait wait = new Wait(thread, Sites.get(id), set, nanos, interruptible);
        Scheduling.before(thread, wait.site, wait.visit, null, 0);
        wait.waits = !interruptible || !Memory.isInterrupted(thread.javaThread);
        if (wait.waits) {
            int flags = (nanos == WaitSet.FOREVER ? 0 : Flags.TRY) | thread.flagsAt(wait.site);
            thread.log.now().sampleStack(wait.site, wait.visit);
            log(thread, set, Records.WAIT | flags, wait.site, wait.visit, 0);
            Scheduling.after(thread, wait.site, wait.visit);
        }
        return wait;
    }

    /** Lets the scheduler do the waiting. Gives false if the real call is to be made: to wait, or to throw. */
    public boolean emulate() {
        if (!waits) {
            return false;
        }
        Scheduler.Waited waited = Scheduling.get().await(thread, set, site, visit + 1, nanos, interruptible);
        signalled = waited == Scheduler.Waited.SIGNALLED;
        return waited != Scheduler.Waited.NOT_YET;
    }

    private long remaining() {
        return nanos == WaitSet.FOREVER ? WaitSet.FOREVER : nanos - (System.nanoTime() - began);
    }

    /** What an emulated timed wait returns: the time that it has left, which is positive only after a signal. */
    public long emulatedResult() {
        return Inputs.feed(thread, site, visit + 1, signalled ? Math.max(remaining(), 1) : Math.min(remaining(), 0));
    }

    /** The wait has ended, with the lock held again. */
    public void end(long knowledge, boolean threw) {
        int step = waits ? visit + 1 : visit;
        if (waits) {
            thread.log.now();
            int blindness = Console.blindness(site, set.object);
            log(thread, set, Records.WAKE | blindness, site, step, threw ? Wakes.NOT_SIGNALLED : knowledge);
        }
        if (interruptible) {
            Threads.unblocked(thread, 0, site, step, threw);
        }
        Scheduling.after(thread, site, step);
    }

    /** A timed wait has returned this. */
    public long returned(long result) {
        end(result > 0 ? Wakes.SIGNALLED : Wakes.NOT_SIGNALLED, false);
        Inputs.log(thread, site, visit + 1, result);
        return result;
    }

    /** Logs a signal. Gives false if the real call is to be made. */
    public static boolean signal(Object object, boolean isCondition, boolean all, int id) {
        ProgramThread thread = ProgramThread.at(id);
        WaitSet set = thread == null && !Scheduling.get().keepsWaitSets() ? null : WaitSet.of(object, isCondition);
        if (set == null) {
            return false;
        }
        Site site = Sites.get(id);
        int visit = thread == null ? 0 : thread.step(site);
        if (thread != null) {
            Scheduling.before(thread, site, visit, null, 0);
            log(thread, set, all ? Records.NOTIFY_ALL : Records.NOTIFY, site, visit, 0);
        }
        boolean emulated = Scheduling.get().signal(set, all);
        if (thread != null) {
            Scheduling.after(thread, site, visit);
        }
        return emulated;
    }

    private static void log(ProgramThread thread, WaitSet set, int head, Site site, int visit, long knowledge) {
        Shadow lock = set.synchronizer == null ? set.condition : Shadows.of(set.synchronizer);
        int name = set.synchronizer == null ? Monitors.nameOf(set.object) : LockOperation.nameOf(set.synchronizer);
        long slot = set.synchronizer == null ? Monitors.SLOT : LockOperation.SLOT;
        lock.touch(thread, null);
        lock.lockedBy(thread);
        thread.log.add(head, site, visit, lock.id, name, slot, set.condition.id, knowledge);
    }
}
