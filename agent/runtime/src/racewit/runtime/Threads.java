package racewit.runtime;

import jdk.internal.vm.annotation.DontInline;

/** The start and the end of threads, their interrupt flags and their permits. */
final class Threads {
    /** The slots of a thread's flag and permit, which no field's offset equals. */
    private static final long INTERRUPT = -2;
    private static final long PERMIT = -3;
    /** From JDK 21 on, a platform thread keeps its stack's size in another object. */
    private static final long FIELD_HOLDER = Memory.offsetOf(Thread.class, "holder");
    private static final int SILENT_NAME = Native.name("java.lang.Thread Z");
    /** A stack for each start would make a hundred thousand virtual threads slow. */
    private static final int STACKS_PER_STRAND = 256;

    private Threads() {
    }

    static void fork(Actor parent, Thread thread, Site site) {
        if (Actor.of(thread) != null) {
            return;
        }
        int visit = parent.step(site);
        parent.strand.before(site, visit, null, 0);
        Actor child = new Actor(thread, parent.strand.child(), parent.silence != 0);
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
        Replay.castChild(parent, child, ordinal);
        if (Agent.exploring) {
            Exploration.forked(parent, child);
        }
        parent.strand.after(site, visit);
    }

    /** A thread that asks for a stack of its own size gets as much more room as the others. */
    private static void enlargeStack(Thread thread) {
        Object holder = FIELD_HOLDER == 0 ? thread : Memory.UNSAFE.getReference(thread, FIELD_HOLDER);
        long offset = holder == null ? 0 : Memory.offsetOf(holder == thread ? Thread.class : holder.getClass(),
                "stackSize");
        long size = offset == 0 ? 0 : Memory.UNSAFE.getLong(holder, offset);
        if (size > 0) {
            Memory.UNSAFE.putLong(holder, offset, Native.roomyStack(size));
        }
    }

    static void end(Actor actor, Site site) {
        int visit = actor.step(site);
        actor.strand.before(site, visit, null, 0);
        actor.log.now().add(Records.END, site, visit, 0);
        actor.strand.after(site, visit);
        actor.hide();
        actor.hasEnded = true;
        actor.log.close();
        Actors.remove(actor);
        if (actor.strand.role != null) {
            actor.strand.role.finish();
        }
        actor.run(new Strand());
    }

    /** A thread that the JVM made to run the shutdown hooks comes after all threads that kept the JVM alive. */
    static void beforeShutdownHooks(Site site) {
        if (Actor.current() == null) {
            Actor actor = Actor.adopt(Thread.currentThread(), false);
            actor.log.now().add(Records.JOIN, site, actor.step(site), 0);
        }
    }

    /** Logs an access to a thread's interrupt flag. The caller holds the shadow's lock. */
    static void flag(Actor actor, int kind, Site site, int visit, Shadow thread, boolean value) {
        thread.touch(actor, null);
        long old = kind == Records.UPDATE ? 1 : 0;
        actor.log.access(kind | Records.SILENT, site, visit, thread, SILENT_NAME, INTERRUPT, value ? 1 : 0, old);
    }

    /**
     * A blocking call has returned, or has thrown because the thread was interrupted. Either way the flag steered
     * it, and an interrupt must stay on its side of the call.
     */
    @DontInline
    static void unblocked(Actor actor, int flags, Site site, int visit, boolean threw) {
        if (Agent.recording) {
            Shadow self = Shadows.of(actor.thread);
            self.lock(actor);
            int kind = threw ? Records.UPDATE : Records.READ;
            long value = !threw && isInterrupted(actor.thread) ? 1 : 0;
            self.touch(actor, null);
            int head = kind | flags | Records.SILENT;
            actor.log.access(head, site, visit, self, SILENT_NAME, INTERRUPT, value, threw ? 1 : 0);
            self.unlock(actor);
        }
    }

    /** Reads the field, since a subclass may override the method. */
    static boolean isInterrupted(Thread thread) {
        return Memory.UNSAFE.getBooleanVolatile(thread, Offsets.INTERRUPTED);
    }

    /** Logs an unpark. The caller holds the shadow's lock. */
    static void grantPermit(Call call) {
        Extras extras = call.shadow.extras();
        int head = Records.WRITE | Records.SILENT;
        call.actor.log.access(head, call.site, call.visit, call.shadow, SILENT_NAME, PERMIT, 1, extras.permit ? 1 : 0);
        extras.permit = true;
    }

    /** Waits for a park's turn. Gives its visit, or 0 if the thread need not really park. */
    static int beforePark(Actor actor, Site site) {
        int visit = actor.step(site);
        Role role = actor.strand.role;
        boolean scheduled = role != null && role.isScheduled();
        actor.strand.before(site, visit, null, 0);
        // A thread that waits for its turn may have used up the real permit.
        if (scheduled || Agent.replaying && Shadows.of(actor.thread).extras().permit) {
            afterPark(actor, site, visit);
            return 0;
        }
        return visit;
    }

    static void afterPark(Actor actor, Site site, int visit) {
        Shadow self = Shadows.of(actor.thread);
        self.lock(actor);
        if (self.extras().permit) {
            self.extras().permit = false;
            self.touch(actor, null);
            actor.log.access(Records.UPDATE | Records.SILENT, site, visit, self, SILENT_NAME, PERMIT, 0, 1);
        }
        self.unlock(actor);
        unblocked(actor, 0, site, visit, false);
        actor.strand.after(site, visit);
    }
}
