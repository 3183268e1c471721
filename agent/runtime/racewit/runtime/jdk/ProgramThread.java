package racewit.runtime.jdk;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.record.LoggedThread;
import racewit.runtime.schedule.Blockable;
import racewit.runtime.schedule.Blocked;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.LogicalThread;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.Traits;

/** A thread of the program, with the operations that it is in. */
public final class ProgramThread extends LoggedThread implements Blockable {
    public final Access access = new Access(this);
    public final Monitors monitors = new Monitors(this);
    /** Null unless the logical thread is a class initialiser or a test. */
    public NestedThreads.Suspended suspended;
    /** The innermost modelled call that is running. */
    public Call call;
    /** The innermost running call that has passed containers to the JDK. */
    public Passed passed;

    /** How deep it was hidden before the call that is not. */
    public int suspendedHiding;

    /** How many methods of streams it is in, from the first of the console's on. */
    public int consoleDepth;

    /** The maps whose entries it has asked for, the latest first. */
    final WeakReference<?>[] maps = new WeakReference<?>[Elements.MAPS];

    /** The id of the synchroniser that it is calling by reflection or a method handle, or 0. */
    public long indirectReceiver;
    /** The replaced call whose NullPointerException is about to be made. */
    public Site callOnNull;
    /** Its last first use of a class, and how many records it had logged by then. */
    Site lastUse;
    int lastUsePosition;

    ProgramThread(Thread javaThread, LogicalThread logical, boolean unseen) {
        super(javaThread, logical, unseen);
        attach();
    }

    /** Null if the current thread has no state yet, or is the agent's own. */
    @ForceInline
    public static ProgramThread current() {
        return ThreadState.current() instanceof ProgramThread thread ? thread : null;
    }

    /** Null unless what the current thread does is the program's behaviour. */
    @ForceInline
    public static ProgramThread visible() {
        return ThreadState.current() instanceof ProgramThread thread && thread.isVisible() ? thread : null;
    }

    /** Like {@link #visible}, but a thread that the JVM started gets a state once it runs the program's code. */
    public static ProgramThread at(int site) {
        ThreadState known = ThreadState.current();
        if (known == null && Agent.live && !Agent.exhausted && !Sites.get(site).is(Traits.LIBRARY)) {
            known = adopt(Thread.currentThread(), true);
        }
        return known instanceof ProgramThread thread && thread.isVisible() ? thread : null;
    }

    /** Makes the state of a thread that no other thread of the program started. */
    @DontInline
    public static ProgramThread adopt(Thread javaThread, boolean unseen) {
        ProgramThread thread = new ProgramThread(javaThread, new LogicalThread(), unseen);
        ThreadTable.add(thread);
        if (unseen) {
            String quoted = "\"" + thread.name() + "\"";
            Native.omit("the JVM or native code started thread " + quoted + ": its accesses were not checked");
        }
        Scheduling.get().began(thread, PlanCodes.THREAD, thread.name());
        return thread;
    }

    /** Counts a step. If a modelled call is running, that call has called back into instrumented code. */
    public int step(Site site) {
        interruptCall();
        return visit(site);
    }

    void interruptCall() {
        access.abandon();
        if (call != null && !call.calledBack) {
            call.callBack();
        }
    }

    /** Whether the calls that it has begun are those that an exception may now have ended. */
    public boolean mayUnwind() {
        return hiddenDepth() == (call != null && call.hides ? 1 : 0);
    }

    @Override
    protected boolean isInCall() {
        return call != null && !call.calledBack;
    }

    @Override
    protected boolean isCalledBack() {
        Call running = call;
        return running != null && running.calledBack;
    }

    @Override
    public boolean isNested() {
        return suspended != null;
    }

    @Override
    public void explain(Blocked blocked) {
        new Blockers(this, blocked).find();
    }

    @Override
    public Thread joined() {
        Call running = call;
        return running != null && running.binding.operation == ThreadOperation.JOIN ? (Thread) running.base : null;
    }
}
