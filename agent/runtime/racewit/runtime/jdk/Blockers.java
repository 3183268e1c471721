package racewit.runtime.jdk;

import java.util.concurrent.FutureTask;
import racewit.runtime.record.Log;
import racewit.runtime.schedule.Blocked;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;

/** Finds whom a blocked thread waits for, from the operation that it is in. */
final class Blockers {
    private static final long RUNNER = Memory.UNSAFE.objectFieldOffset(FutureTask.class, "runner");

    private final ProgramThread thread;
    private final Blocked blocked;

    Blockers(ProgramThread thread, Blocked blocked) {
        this.thread = thread;
        this.blocked = blocked;
    }

    void find() {
        Thread.State state = thread.javaThread.getState();
        Call running = thread.call;
        Call call = running == null || running.calledBack ? null : running;
        blocked.step = call == null ? 0 : Log.step(call.site, call.visit);
        if (state == Thread.State.BLOCKED && call != null && call.binding.operation instanceof MapOperation) {
            atKey(call);
        } else if (state == Thread.State.BLOCKED) {
            atMonitor();
        } else if (state == Thread.State.WAITING && call != null) {
            inCall(call);
        } else if (thread.lastUse != null && thread.lastUsePosition == blocked.position) {
            atInitialiser();
        }
    }

    private void atMonitor() {
        Object monitor = Native.contendedMonitor(thread.javaThread);
        blocked.step = blocked.step != 0 ? blocked.step : thread.monitors.enteringStep();
        int entry = blocked.step != 0 ? 0 : Native.entrySite(thread.javaThread);
        if (entry != 0) {
            blocked.step = Log.step(Sites.get(entry), thread.logical.visits.at(Sites.get(entry).place) + 1);
        }
        if (monitor != null && blocked.step != 0) {
            blocked.wants(Shadows.of(monitor), Monitors.nameOf(monitor), Monitors.SLOT);
            blocked.blocker = ThreadTable.numbered(Shadows.of(monitor).locker);
        }
    }

    /** Keys share bins, so it may wait for a function that runs for another key. Of several, only its own is sure. */
    private void atKey(Call call) {
        int candidates = 0;
        for (ThreadState each : ThreadTable.all()) {
            ProgramThread other = (ProgramThread) each;
            for (Call held = other.call; held != null && other != thread; held = held.outer) {
                if (held.reached && held.shadow == call.shadow) {
                    blocked.wants(call.shadow, call.name, held.slot);
                    blocked.blocker = ++candidates == 1 || held.slot == call.slot ? other : null;
                    if (held.slot == call.slot) {
                        return;
                    }
                }
            }
        }
    }

    private void inCall(Call call) {
        Operation operation = call.binding.operation;
        if (operation instanceof LockOperation) {
            blocked.wants(call.shadow, call.name, LockOperation.SLOT);
            blocked.flags = ((LockOperation) operation).mode;
            blocked.blocker = ThreadTable.numbered(call.shadow.locker);
        } else if (operation == ThreadOperation.JOIN) {
            blocked.blocker = ThreadState.of((Thread) call.base);
        } else if (operation == ChannelOperation.AWAIT) {
            Thread runner = (Thread) Memory.UNSAFE.getReference(call.base, RUNNER);
            blocked.flags = Flags.BLOCKING;
            blocked.blocker = runner == null ? null : ThreadState.of(runner);
        }
    }

    private void atInitialiser() {
        blocked.step = 0;
        ClassInfo[] wanted = thread.lastUse.initialised;
        for (ClassInfo info : wanted) {
            blocked.blocker = blocked.blocker == null || blocked.blocker == thread
                    ? info.initialiser : blocked.blocker;
        }
        // A thread that waits for a superclass has claimed the subclass, though its initialiser has not begun.
        if (blocked.blocker == thread) {
            for (ThreadState each : ThreadTable.all()) {
                ProgramThread other = (ProgramThread) each;
                boolean claims = other.lastUse != null && other.lastUsePosition == other.position()
                        && other.lastUse.initialised[0] == wanted[0];
                blocked.blocker = claims && other != thread ? other : blocked.blocker;
            }
        }
    }
}
