package racewit.runtime.jdk;

import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** What threads do to each other, apart from starting. */
enum ThreadOperation implements Operation {
    JOIN,
    IS_ALIVE,
    /** It orders something only if it shows that the thread has ended. */
    STATE,
    INTERRUPT,
    IS_INTERRUPTED,
    /** Reads the current thread's flag and clears it. */
    INTERRUPTED,
    SLEEP,
    UNPARK;

    static Operation of(Site site) {
        switch (site.name) {
            case "join":
                return JOIN;
            case "isAlive":
                return IS_ALIVE;
            case "getState":
                return site.is(Traits.LIBRARY) ? null : STATE;
            case "interrupt":
                return INTERRUPT;
            case "isInterrupted":
                return IS_INTERRUPTED;
            default:
                return null;
        }
    }

    static Operation ofStatic(Site site) {
        return site.name.equals("sleep") ? SLEEP : site.name.equals("interrupted") ? INTERRUPTED : null;
    }

    @Override
    public boolean locate(Call call) {
        Thread self = call.thread.javaThread;
        Object javaThread = this == UNPARK ? call.first : this == SLEEP || this == INTERRUPTED ? self : call.receiver;
        // Interrupts of others are seen inside the method, whoever calls it. The JDK also interrupts the current
        // thread, to put back a flag that it took; so a thread's own interrupts are seen where the program calls.
        if (!(javaThread instanceof Thread) || this == INTERRUPT
                && call.site.is(Traits.INSIDE) == (javaThread == self)) {
            return false;
        }
        call.about(javaThread);
        return true;
    }

    @Override
    public boolean opens() {
        return this == INTERRUPT || this == UNPARK;
    }

    @Override
    public void before(Call call) {
        if (this == STATE && Inputs.feed(call.thread, call.site, call.visit, 0) != 0) {
            Scheduling.get().awaitEnd(call.thread, (Thread) call.base);
        }
        if (this == JOIN || this == IS_ALIVE || this == STATE || this == SLEEP) {
            return;
        }
        call.lock();
        if (this == UNPARK) {
            Threads.grantPermit(call);
        } else if (this == INTERRUPT) {
            Threads.flag(call.thread, Records.WRITE, call.site, call.visit, call.shadow, true);
        }
    }

    @Override
    public void after(Call call, Object result) {
        boolean answer = call.result != 0;
        if (this == IS_INTERRUPTED || this == INTERRUPTED) {
            boolean clears = this == INTERRUPTED && answer;
            int kind = clears ? Records.UPDATE : Records.READ;
            Threads.flag(call.thread, kind, call.site, call.closingVisit(), call.shadow, answer && !clears);
        } else if (this == JOIN || this == IS_ALIVE) {
            joined(call, (Thread) call.base);
        } else if (this == STATE && result == Thread.State.TERMINATED) {
            joined(call, (Thread) call.base);
            Inputs.log(call.thread, call.site, call.visit, 1);
        }
        call.unblocked();
    }

    private void joined(Call call, Thread javaThread) {
        boolean alive = this == IS_ALIVE ? call.result != 0 : this == JOIN && javaThread.isAlive();
        if (this == IS_ALIVE) {
            // A thread lives on for a moment after its last step, so its order with that step is not enough.
            boolean recorded = Inputs.feed(call.thread, call.site, call.visit, alive ? 1 : 0) != 0;
            alive = recorded || !Scheduling.get().awaitEnd(call.thread, javaThread) && alive;
            call.result = alive ? 1 : 0;
        }
        ThreadState other = ThreadState.of(javaThread);
        if (other != null) {
            call.thread.log.now().sampleStack(call.site, call.visit)
                    .add(alive ? Records.ALIVE : Records.JOIN, call.site, call.visit, other.number);
        }
        if (this == IS_ALIVE) {
            Inputs.log(call.thread, call.site, call.visit, call.result);
        }
    }
}
