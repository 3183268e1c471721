package racewit.runtime.jdk;

import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.LogicalThread;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;

/** The start and the end of threads, their interrupt flags and their permits. */
public final class Threads {
    /** The slots of a thread's flag and permit, which no field's offset equals. */
    private static final long INTERRUPT = -2;
    private static final long PERMIT = -3;
    /** From JDK 21 on, a platform thread keeps its stack's size in another object. */
    private static final long FIELD_HOLDER = Values.offsetOf(Thread.class, "holder");
    private static final int SILENT_NAME = Native.name("java.lang.Thread Z");
    /** A stack for each start would make a hundred thousand virtual threads slow. */
    private static final int STACKS_PER_THREAD = 256;

    /** Null unless someone must hear of new threads. */
    public static Observer observer;

    private static boolean hasLoadedExecutors;

    private Threads() {
    }

    public static void fork(ProgramThread parent, Thread javaThread, Site site) {
        if (ThreadState.of(javaThread) != null) {
            return;
        }
        int visit = parent.step(site);
        Scheduling.before(parent, site, visit, null, 0);
        ProgramThread child = new ProgramThread(javaThread, NestedThreads.childOf(parent), parent.silence != 0);
        child.servesTestRunner = !Tests.haveBegun() && parent.logical.forks < STACKS_PER_THREAD && Native.isInRunner();
        enlargeStack(javaThread);
        if (!hasLoadedExecutors && javaThread.getClass().getName().endsWith("VirtualThread")) {
            loadExecutors(parent);
        }
        ThreadTable.add(child);
        int ordinal = parent.logical.forks++;
        Shadow shadow = Shadows.of(javaThread);
        if (shadow.extrasIfAny() != null && shadow.extras().isHook) {
            parent.log.now().add(Records.OBSERVE, site, visit, shadow, SILENT_NAME, Channels.ADDITIONS, 0);
        }
        if (ordinal < STACKS_PER_THREAD && Agent.recording) {
            parent.log.addStack(site, visit);
        }
        parent.log.now().add(Records.FORK, site, visit, 0, 0, ordinal, child.number, 0);
        Scheduling.get().forked(parent, child, ordinal);
        if (observer != null) {
            observer.forked(parent, child);
        }
        Scheduling.after(parent, site, visit);
    }

    /** A virtual thread's first sleep would load some of these at a moment when JDK 21 tells no agent. */
    private static void loadExecutors(ProgramThread thread) {
        thread.hide();
        Class<?>[] hosts = {
            Executors.class, ForkJoinPool.class, ForkJoinTask.class, FutureTask.class,
            ScheduledThreadPoolExecutor.class, ThreadPoolExecutor.class,
        };
        for (Class<?> host : hosts) {
            host.getNestMembers();
        }
        hasLoadedExecutors = true;
        thread.show();
    }

    /** A thread that asks for a stack of its own size gets as much more room as the others. */
    private static void enlargeStack(Thread javaThread) {
        Object holder = FIELD_HOLDER == 0 ? javaThread : Memory.UNSAFE.getReference(javaThread, FIELD_HOLDER);
        long offset = holder == null ? 0 : Values.offsetOf(holder == javaThread ? Thread.class : holder.getClass(),
                "stackSize");
        long size = offset == 0 ? 0 : Memory.UNSAFE.getLong(holder, offset);
        if (size > 0) {
            Memory.UNSAFE.putLong(holder, offset, Native.roomyStack(size));
        }
    }

    public static void end(ProgramThread thread, Site site) {
        int visit = thread.step(site);
        Scheduling.before(thread, site, visit, null, 0);
        thread.log.now().add(Records.END, site, visit, 0);
        Scheduling.after(thread, site, visit);
        thread.hide();
        thread.hasEnded = true;
        thread.log.close();
        ThreadTable.remove(thread);
        Scheduling.get().ended(thread);
        thread.run(new LogicalThread());
    }

    /** A thread that the JVM made to run the shutdown hooks comes after all threads that kept the JVM alive. */
    public static void beforeShutdownHooks(Site site) {
        if (ThreadState.current() == null) {
            ProgramThread thread = ProgramThread.adopt(Thread.currentThread(), false);
            thread.log.now().add(Records.JOIN, site, thread.step(site), NoteFields.EVERY_THREAD);
        }
    }

    /** Logs an access to a thread's interrupt flag. The caller holds the shadow's lock. */
    static void flag(ProgramThread thread, int kind, Site site, int visit, Shadow javaThread, boolean value) {
        javaThread.touch(thread, null);
        long old = kind == Records.UPDATE ? 1 : 0;
        thread.log.access(kind | Flags.SILENT, site, visit, javaThread, SILENT_NAME, INTERRUPT, value ? 1 : 0, old);
    }

    /**
     * A blocking call has returned, or has thrown because the thread was interrupted. Either way the flag steered
     * it, and an interrupt must stay on its side of the call.
     */
    @DontInline
    static void unblocked(ProgramThread thread, int flags, Site site, int visit, boolean threw) {
        if (Agent.recording) {
            Shadow self = Shadows.of(thread.javaThread);
            self.lock(thread);
            int kind = threw ? Records.UPDATE : Records.READ;
            long value = !threw && Memory.isInterrupted(thread.javaThread) ? 1 : 0;
            self.touch(thread, null);
            int head = kind | flags | Flags.SILENT;
            thread.log.access(head, site, visit, self, SILENT_NAME, INTERRUPT, value, threw ? 1 : 0);
            self.unlock(thread);
        }
    }

    /** Logs an unpark. The caller holds the shadow's lock. */
    static void grantPermit(Call call) {
        ShadowExtras extras = call.shadow.extras();
        int head = Records.WRITE | Flags.SILENT;
        call.thread.log.access(head, call.site, call.visit, call.shadow, SILENT_NAME, PERMIT, 1, extras.permit ? 1 : 0);
        extras.permit = true;
    }

    /** Waits for a park's turn. Gives its visit, or 0 if the thread need not really park. */
    public static int beforePark(ProgramThread thread, Site site) {
        int visit = thread.step(site);
        if (Scheduling.get().park(thread, site, visit)) {
            afterPark(thread, site, visit);
            return 0;
        }
        return visit;
    }

    public static void afterPark(ProgramThread thread, Site site, int visit) {
        Shadow self = Shadows.of(thread.javaThread);
        self.lock(thread);
        if (self.extras().permit) {
            self.extras().permit = false;
            self.touch(thread, null);
            thread.log.access(Records.UPDATE | Flags.SILENT, site, visit, self, SILENT_NAME, PERMIT, 0, 1);
        }
        self.unlock(thread);
        unblocked(thread, 0, site, visit, false);
        Scheduling.after(thread, site, visit);
    }

    /** Hears of each thread before it starts. */
    public interface Observer {
        void forked(ThreadState parent, ThreadState child);
    }
}
