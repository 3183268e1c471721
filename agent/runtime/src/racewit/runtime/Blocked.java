package racewit.runtime;

import java.util.concurrent.FutureTask;

/** A thread that cannot go on until a certain other one does, as a third thread sees it. */
final class Blocked {
    private static final long RUNNER = Memory.UNSAFE.objectFieldOffset(FutureTask.class, "runner");

    final Actor actor;
    /** How many records it has logged. */
    final int position;
    Actor blocker;

    /** The step that it is to take; 0 at a class's use, which is in its log already. */
    private long step;
    private int flags;
    /** The lock that it wants, if it wants one. */
    private Shadow lock;
    private int name;
    private long slot;

    private Blocked(Actor actor) {
        this.actor = actor;
        position = actor.log.position();
    }

    /** Null if the thread is not blocked in such a way. */
    static Blocked of(Actor actor) {
        Blocked blocked = new Blocked(actor);
        Thread.State state = actor.thread.getState();
        Call running = actor.call;
        Call call = running == null || running.calledBack ? null : running;
        blocked.step = call == null ? 0 : Log.step(call.site, call.visit);
        if (state == Thread.State.BLOCKED && call != null && call.binding.operation instanceof MapOperation) {
            blocked.atKey(call);
        } else if (state == Thread.State.BLOCKED) {
            blocked.atMonitor();
        } else if (state == Thread.State.WAITING && call != null) {
            blocked.inCall(call);
        } else if (actor.lastUse != null && actor.lastUsePosition == blocked.position) {
            blocked.atInitialiser();
        }
        return blocked.blocker == null || blocked.blocker == actor ? null : blocked;
    }

    boolean isSame(Blocked later) {
        return later != null && later.position == position && later.blocker == blocker;
    }

    void note(Log log) {
        if (step != 0) {
            long origin = Log.afterAllAccesses(actor) | Native.stack(actor.thread);
            log.note(Records.STUCK | flags, step, position, lock == null ? 0 : lock.id, name, slot, blocker.number,
                    origin);
        }
    }

    private void atMonitor() {
        Object monitor = Native.contendedMonitor(actor.thread);
        step = step != 0 ? step : actor.monitors.enteringStep();
        int entry = step != 0 ? 0 : Native.entrySite(actor.thread);
        if (entry != 0) {
            step = Log.step(Sites.get(entry), actor.strand.visits.at(Sites.get(entry).place) + 1);
        }
        if (monitor != null && step != 0) {
            wants(Shadows.of(monitor), Monitors.nameOf(monitor), Monitors.SLOT);
            blocker = Actors.numbered(lock.locker);
        }
    }

    private void atKey(Call call) {
        wants(call.shadow, call.name, call.slot);
        for (Actor other : Actors.all()) {
            for (Call held = other.call; held != null; held = held.outer) {
                blocker = held.reached && held.shadow == lock && held.slot == slot ? other : blocker;
            }
        }
    }

    private void inCall(Call call) {
        Operation operation = call.binding.operation;
        if (operation instanceof LockOperation) {
            wants(call.shadow, call.name, LockOperation.SLOT);
            flags = ((LockOperation) operation).mode;
            blocker = Actors.numbered(lock.locker);
        } else if (operation == ThreadOperation.JOIN) {
            blocker = Actor.of((Thread) call.base);
        } else if (operation == ChannelOperation.AWAIT) {
            Thread runner = (Thread) Memory.UNSAFE.getReference(call.base, RUNNER);
            flags = Records.BLOCKING;
            blocker = runner == null ? null : Actor.of(runner);
        }
    }

    private void atInitialiser() {
        step = 0;
        ClassInfo[] wanted = actor.lastUse.initialised;
        for (ClassInfo info : wanted) {
            blocker = blocker == null || blocker == actor ? info.initialiser : blocker;
        }
        // A thread that waits for a superclass has claimed the subclass, though its initialiser has not begun.
        if (blocker == actor) {
            for (Actor other : Actors.all()) {
                boolean claims = other.lastUse != null && other.lastUsePosition == other.log.position()
                        && other.lastUse.initialised[0] == wanted[0];
                blocker = claims && other != actor ? other : blocker;
            }
        }
    }

    private void wants(Shadow wanted, int lockName, long part) {
        lock = wanted;
        name = lockName;
        slot = part;
    }
}
