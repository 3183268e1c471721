package racewit.runtime.jdk;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Actors;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Extras;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Strand;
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
    private static final int STACKS_PER_STRAND = 256;

    /** Null unless someone must hear of new threads. */
    public static Observer observer;

    private Threads() {
    }

    public static void fork(ProgramThread parent, Thread thread, Site site) {
        if (Actor.of(thread) != null) {
            return;
        }
        int visit = parent.step(site);
        Scheduling.before(parent, site, visit, null, 0);
        ProgramThread child = new ProgramThread(thread, parent.strand.child(), parent.silence != 0);
        child.isRunners = !Tests.haveBegun() && parent.strand.forks < STACKS_PER_STRAND && Native.isInRunner();
        enlargeStack(thread);
        Actors.add(child);
        int ordinal = parent.strand.forks++;
        Shadow shadow = Shadows.of(thread);
        if (shadow.extrasIfAny() != null && shadow.extras().isHook) {
            parent.log.now().add(Records.OBSERVE, site, visit, shadow, SILENT_NAME, Channels.ADDITIONS, 0);
        }
        if (ordinal < STACKS_PER_STRAND && Agent.recording) {
            parent.log.addStack(site, visit);
        }
        parent.log.now().add(Records.FORK, site, visit, 0, 0, ordinal, child.number, 0);
        Scheduling.get().forked(parent, child, ordinal);
        if (observer != null) {
            observer.forked(parent, child);
        }
        Scheduling.after(parent, site, visit);
    }

    /** A thread that asks for a stack of its own size gets as much more room as the others. */
    private static void enlargeStack(Thread thread) {
        Object holder = FIELD_HOLDER == 0 ? thread : Memory.UNSAFE.getReference(thread, FIELD_HOLDER);
        long offset = holder == null ? 0 : Values.offsetOf(holder == thread ? Thread.class : holder.getClass(),
                "stackSize");
        long size = offset == 0 ? 0 : Memory.UNSAFE.getLong(holder, offset);
        if (size > 0) {
            Memory.UNSAFE.putLong(holder, offset, Native.roomyStack(size));
        }
    }

    public static void end(ProgramThread actor, Site site) {
        int visit = actor.step(site);
        Scheduling.before(actor, site, visit, null, 0);
        actor.log.now().add(Records.END, site, visit, 0);
        Scheduling.after(actor, site, visit);
        actor.hide();
        actor.hasEnded = true;
        actor.log.close();
        Actors.remove(actor);
        Scheduling.get().ended(actor);
        actor.run(new Strand());
    }

    /** A thread that the JVM made to run the shutdown hooks comes after all threads that kept the JVM alive. */
    public static void beforeShutdownHooks(Site site) {
        if (Actor.current() == null) {
            ProgramThread actor = ProgramThread.adopt(Thread.currentThread(), false);
            actor.log.now().add(Records.JOIN, site, actor.step(site), NoteFields.EVERY_THREAD);
        }
    }

    /** Logs an access to a thread's interrupt flag. The caller holds the shadow's lock. */
    static void flag(ProgramThread actor, int kind, Site site, int visit, Shadow thread, boolean value) {
        thread.touch(actor, null);
        long old = kind == Records.UPDATE ? 1 : 0;
        actor.log.access(kind | Flags.SILENT, site, visit, thread, SILENT_NAME, INTERRUPT, value ? 1 : 0, old);
    }

    /**
     * A blocking call has returned, or has thrown because the thread was interrupted. Either way the flag steered
     * it, and an interrupt must stay on its side of the call.
     */
    @DontInline
    static void unblocked(ProgramThread actor, int flags, Site site, int visit, boolean threw) {
        if (Agent.recording) {
            Shadow self = Shadows.of(actor.thread);
            self.lock(actor);
            int kind = threw ? Records.UPDATE : Records.READ;
            long value = !threw && Memory.isInterrupted(actor.thread) ? 1 : 0;
            self.touch(actor, null);
            int head = kind | flags | Flags.SILENT;
            actor.log.access(head, site, visit, self, SILENT_NAME, INTERRUPT, value, threw ? 1 : 0);
            self.unlock(actor);
        }
    }

    /** Logs an unpark. The caller holds the shadow's lock. */
    static void grantPermit(Call call) {
        Extras extras = call.shadow.extras();
        int head = Records.WRITE | Flags.SILENT;
        call.actor.log.access(head, call.site, call.visit, call.shadow, SILENT_NAME, PERMIT, 1, extras.permit ? 1 : 0);
        extras.permit = true;
    }

    /** Waits for a park's turn. Gives its visit, or 0 if the thread need not really park. */
    public static int beforePark(ProgramThread actor, Site site) {
        int visit = actor.step(site);
        if (Scheduling.get().park(actor, site, visit)) {
            afterPark(actor, site, visit);
            return 0;
        }
        return visit;
    }

    public static void afterPark(ProgramThread actor, Site site, int visit) {
        Shadow self = Shadows.of(actor.thread);
        self.lock(actor);
        if (self.extras().permit) {
            self.extras().permit = false;
            self.touch(actor, null);
            actor.log.access(Records.UPDATE | Flags.SILENT, site, visit, self, SILENT_NAME, PERMIT, 0, 1);
        }
        self.unlock(actor);
        unblocked(actor, 0, site, visit, false);
        Scheduling.after(actor, site, visit);
    }

    /** Hears of each thread before it starts. */
    public interface Observer {
        void forked(Actor parent, Actor child);
    }
}
