package racewit.runtime.jdk;

import java.util.concurrent.FutureTask;
import racewit.runtime.record.Log;
import racewit.runtime.schedule.Blocked;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Actors;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;

/** Finds whom a blocked thread waits for, from the operation that it is in. */
final class Blockers {
    private static final long RUNNER = Memory.UNSAFE.objectFieldOffset(FutureTask.class, "runner");

    private final ProgramThread actor;
    private final Blocked blocked;

    Blockers(ProgramThread actor, Blocked blocked) {
        this.actor = actor;
        this.blocked = blocked;
    }

    void find() {
        Thread.State state = actor.thread.getState();
        Call running = actor.call;
        Call call = running == null || running.calledBack ? null : running;
        blocked.step = call == null ? 0 : Log.step(call.site, call.visit);
        if (state == Thread.State.BLOCKED && call != null && call.binding.operation instanceof MapOperation) {
            atKey(call);
        } else if (state == Thread.State.BLOCKED) {
            atMonitor();
        } else if (state == Thread.State.WAITING && call != null) {
            inCall(call);
        } else if (actor.lastUse != null && actor.lastUsePosition == blocked.position) {
            atInitialiser();
        }
    }

    private void atMonitor() {
        Object monitor = Native.contendedMonitor(actor.thread);
        blocked.step = blocked.step != 0 ? blocked.step : actor.monitors.enteringStep();
        int entry = blocked.step != 0 ? 0 : Native.entrySite(actor.thread);
        if (entry != 0) {
            blocked.step = Log.step(Sites.get(entry), actor.strand.visits.at(Sites.get(entry).place) + 1);
        }
        if (monitor != null && blocked.step != 0) {
            blocked.wants(Shadows.of(monitor), Monitors.nameOf(monitor), Monitors.SLOT);
            blocked.blocker = Actors.numbered(Shadows.of(monitor).locker);
        }
    }

    private void atKey(Call call) {
        blocked.wants(call.shadow, call.name, call.slot);
        for (Actor each : Actors.all()) {
            ProgramThread other = (ProgramThread) each;
            for (Call held = other.call; held != null; held = held.outer) {
                if (held.reached && held.shadow == call.shadow && held.slot == call.slot) {
                    blocked.blocker = other;
                }
            }
        }
    }

    private void inCall(Call call) {
        Operation operation = call.binding.operation;
        if (operation instanceof LockOperation) {
            blocked.wants(call.shadow, call.name, LockOperation.SLOT);
            blocked.flags = ((LockOperation) operation).mode;
            blocked.blocker = Actors.numbered(call.shadow.locker);
        } else if (operation == ThreadOperation.JOIN) {
            blocked.blocker = Actor.of((Thread) call.base);
        } else if (operation == ChannelOperation.AWAIT) {
            Thread runner = (Thread) Memory.UNSAFE.getReference(call.base, RUNNER);
            blocked.flags = Flags.BLOCKING;
            blocked.blocker = runner == null ? null : Actor.of(runner);
        }
    }

    private void atInitialiser() {
        blocked.step = 0;
        ClassInfo[] wanted = actor.lastUse.initialised;
        for (ClassInfo info : wanted) {
            blocked.blocker = blocked.blocker == null || blocked.blocker == actor
                    ? info.initialiser : blocked.blocker;
        }
        // A thread that waits for a superclass has claimed the subclass, though its initialiser has not begun.
        if (blocked.blocker == actor) {
            for (Actor each : Actors.all()) {
                ProgramThread other = (ProgramThread) each;
                boolean claims = other.lastUse != null && other.lastUsePosition == other.position()
                        && other.lastUse.initialised[0] == wanted[0];
                blocked.blocker = claims && other != actor ? other : blocked.blocker;
            }
        }
    }
}
