package racewit.runtime.schedule;

import racewit.runtime.record.Log;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;

/** A thread that cannot go on until a certain other one does, as a third thread sees it. */
public final class Blocked {
    final ThreadState thread;
    /** How many records it has logged. */
    public final int position;
    public ThreadState blocker;

    /** The step that it is to take; 0 at a class's use, which is in its log already. */
    public long step;
    public int flags;
    /** The lock that it wants, if it wants one. */
    private Shadow lock;
    private int name;
    private long slot;

    private Blocked(ThreadState thread) {
        this.thread = thread;
        position = thread.position();
    }

    /** Null if the thread is not blocked in such a way. */
    static Blocked of(ThreadState thread) {
        Blocked blocked = explain(thread);
        return blocked.blocker == null || blocked.blocker == thread ? null : blocked;
    }

    /** The step in which a thread is blocked, whoever it waits for; 0 if that is not known. */
    static long stepOf(ThreadState thread) {
        return explain(thread).step;
    }

    private static Blocked explain(ThreadState thread) {
        Blocked blocked = new Blocked(thread);
        if (thread instanceof Blockable blockable) {
            blockable.explain(blocked);
        }
        return blocked;
    }

    boolean isSame(Blocked later) {
        return later != null && later.position == position && later.blocker == blocker;
    }

    void note(Log log) {
        if (step != 0) {
            long origin = Log.afterAllAccesses(thread) | Native.stack(thread.javaThread);
            log.note(Records.STUCK | flags, step, position, lock == null ? 0 : lock.id, name, slot, blocker.number,
                    origin);
        }
    }

    public void wants(Shadow wanted, int lockName, long part) {
        lock = wanted;
        name = lockName;
        slot = part;
    }
}
