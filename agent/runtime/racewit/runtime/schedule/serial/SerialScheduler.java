package racewit.runtime.schedule.serial;

import java.util.Arrays;
import racewit.runtime.schedule.AgentThreads;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Lets one thread run at a time, until it blocks, sleeps, yields or has used up its steps. This is the threads' side;
 * the {@link FifoPolicy} says who is next.
 */
public final class SerialScheduler implements Scheduler {
    /** How many steps a turn has, so that a spinning thread lets the others run. */
    private static final int QUANTUM = 10_000;
    /** Each hand-over asks about every thread, so with more than these they are all let go. */
    private static final int MAX_THREADS = 256;
    /** Marks a virtual thread. It runs freely, since at a gate it would hold up its carrier. */
    private static final Object FREE = new Object();
    private static final int GATE_MICROS = 100_000;
    private static final int SETTLE_MICROS = 20;
    private static final long SETTLE_PATIENCE = 500_000_000;

    /** Null between turns. */
    static volatile SerialThread holder;
    /** In the order in which they were started. */
    static volatile SerialThread[] threads = {};
    /** The operating system's number for the scheduler's thread, which hands the turn on. */
    static volatile int schedulerTask;

    private static volatile boolean isOver = true;
    /** How many more times the holder asks about another thread before a step. */
    private static int questions = 20_000;

    private SerialScheduler() {
    }

    /** Gives the first turn to the current thread, which is hidden. */
    public static void begin(ThreadState main) {
        isOver = false;
        admit(main);
        SerialThread first = (SerialThread) main.scheduling;
        first.task = ExploreNative.register();
        first.beginTurn();
        holder = first;
        Scheduling.use(new SerialScheduler());
        Scheduling.hearAll(true);
        AgentThreads.start(new SchedulerThread());
    }

    @Override
    public void before(ThreadState thread, Site site, int visit, Shadow subject, long slot) {
        step();
    }

    @Override
    public void after(ThreadState thread, Site site, int visit) {
        step();
    }

    @Override
    public void starts() {
        step();
    }

    @Override
    public void forked(ThreadState parent, ThreadState child, int ordinal) {
        if (parent.scheduling != null) {
            parent.hide();
            admit(child);
            parent.show();
        }
    }

    @Override
    public void jvmEnds() {
        abandon();
    }

    private static synchronized void admit(ThreadState thread) {
        if (threads.length == MAX_THREADS) {
            abandon();
        }
        thread.scheduling = FREE;
        if (!isOver && !thread.javaThread.getClass().getName().endsWith("VirtualThread")) {
            SerialThread[] more = Arrays.copyOf(threads, threads.length + 1);
            more[threads.length] = new SerialThread(thread);
            thread.scheduling = more[threads.length];
            threads = more;
        }
    }

    static synchronized void retire(SerialThread serial) {
        int index = Arrays.asList(threads).indexOf(serial);
        SerialThread[] rest = Arrays.copyOf(threads, threads.length - 1);
        System.arraycopy(threads, index + 1, rest, index, rest.length - index);
        threads = rest;
    }

    /** Lets all threads run freely from now on. */
    static void abandon() {
        isOver = true;
        Scheduling.hearAll(false);
        for (SerialThread serial : threads) {
            ExploreNative.unblock(serial.task);
        }
    }

    static boolean isOver() {
        return isOver;
    }

    private static void step() {
        SerialThread self = current();
        if (self == null) {
            return;
        }
        if (holder != self) {
            await(self);
        } else if (++self.steps > QUANTUM && threads.length > 1) {
            handOver(FifoPolicy.QUANTUM_NANOS);
            await(self);
        } else if (questions > 0) {
            // A thread that this one has just woken must not race it for a lock.
            questions -= threads.length - 1;
            settle(self);
        }
    }

    @Override
    public boolean awaitTurn() {
        SerialThread self = current();
        if (self != null && holder != self) {
            await(self);
        }
        return self != null && !isOver;
    }

    @Override
    public void yields() {
        SerialThread self = current();
        if (self != null && threads.length > 1) {
            await(self);
            handOver(FifoPolicy.YIELD_NANOS);
            await(self);
        }
    }

    /**
     * The thread is about to sleep. It really does, and then waits until the sleep has ended by the policy's clock too.
     */
    @Override
    public void sleeps(long nanos) {
        SerialThread self = current();
        if (self != null) {
            await(self);
            long bounded = Math.max(0, Math.min(nanos, Long.MAX_VALUE >> 2));
            self.wakesAt = System.nanoTime() + bounded;
            self.dueAt = FifoPolicy.now + bounded;
            self.isSleeping = true;
            handOver(0);
        }
    }

    /** Waits until no thread but this one is on its way to a gate. */
    static void settle(SerialThread self) {
        long began = System.nanoTime();
        // A thread that wakes may wake another that has been looked at already.
        for (boolean again = true; again; ) {
            again = false;
            for (SerialThread other : threads) {
                while (other != self && !other.isSettled()) {
                    again = true;
                    other.isLoose = System.nanoTime() - began > SETTLE_PATIENCE;
                    Native.pause(SETTLE_MICROS);
                }
            }
        }
    }

    private static SerialThread current() {
        ThreadState thread = isOver ? null : ThreadState.visible();
        return thread != null && thread.scheduling instanceof SerialThread serial ? serial : null;
    }

    private static void handOver(long nanos) {
        FifoPolicy.now += nanos;
        holder = null;
        ExploreNative.unblock(schedulerTask);
    }

    private static void await(SerialThread self) {
        if (holder == self) {
            return;
        }
        if (self.task == 0) {
            self.task = ExploreNative.register();
        }
        // An interrupt ends a sleep early.
        self.isSleeping &= System.nanoTime() - self.wakesAt >= 0;
        self.isAtGate = true;
        self.isLoose = false;
        if (holder == null) {
            ExploreNative.unblock(schedulerTask);
        }
        while (holder != self && !isOver) {
            ExploreNative.block(GATE_MICROS);
        }
        self.isAtGate = false;
    }
}
