package racewit.runtime.schedule.serial;

import java.util.Arrays;
import racewit.runtime.schedule.AgentThreads;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Lets one thread run at a time, until it blocks, sleeps, yields or has used up its steps. This is the threads' side;
 * the {@link Rota} says who is next.
 */
public final class Baton implements Scheduler {
    /** How many steps a turn has, so that a spinning thread lets the others run. */
    private static final int QUANTUM = 10_000;
    /** Each hand-over asks about every thread, so with more than these they are all let go. */
    private static final int MAX_RUNNERS = 256;
    /** Marks a virtual thread. It runs freely, since at a gate it would hold up its carrier. */
    private static final Object FREE = new Object();
    private static final int GATE_MICROS = 100_000;
    private static final int SETTLE_MICROS = 20;
    private static final long SETTLE_PATIENCE = 500_000_000;

    /** Null between turns. */
    static volatile Runner holder;
    /** In the order in which they were started. */
    static volatile Runner[] runners = {};
    /** The operating system's number for the steward, which hands the baton on. */
    static volatile int steward;

    private static volatile boolean isOver = true;
    /** How many more times the holder asks about another thread before a step. */
    private static int questions = 20_000;

    private Baton() {
    }

    /** Gives the first turn to the current thread, which is hidden. */
    public static void begin(Actor main) {
        isOver = false;
        admit(main);
        Runner first = (Runner) main.scheduling;
        first.task = ExploreNative.register();
        first.beginTurn();
        holder = first;
        Scheduling.use(new Baton());
        Scheduling.hearAll(true);
        AgentThreads.start(new Steward());
    }

    @Override
    public void before(Actor actor, Site site, int visit, Shadow subject, long slot) {
        step();
    }

    @Override
    public void after(Actor actor, Site site, int visit) {
        step();
    }

    @Override
    public void starts() {
        step();
    }

    @Override
    public void forked(Actor parent, Actor child, int ordinal) {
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

    private static synchronized void admit(Actor actor) {
        if (runners.length == MAX_RUNNERS) {
            abandon();
        }
        actor.scheduling = FREE;
        if (!isOver && !actor.thread.getClass().getName().endsWith("VirtualThread")) {
            Runner[] more = Arrays.copyOf(runners, runners.length + 1);
            more[runners.length] = new Runner(actor);
            actor.scheduling = more[runners.length];
            runners = more;
        }
    }

    static synchronized void retire(Runner runner) {
        int index = Arrays.asList(runners).indexOf(runner);
        Runner[] rest = Arrays.copyOf(runners, runners.length - 1);
        System.arraycopy(runners, index + 1, rest, index, rest.length - index);
        runners = rest;
    }

    /** Lets all threads run freely from now on. */
    static void abandon() {
        isOver = true;
        Scheduling.hearAll(false);
        for (Runner runner : runners) {
            ExploreNative.unblock(runner.task);
        }
    }

    static boolean isOver() {
        return isOver;
    }

    private static void step() {
        Runner self = current();
        if (self == null) {
            return;
        }
        if (holder != self) {
            await(self);
        } else if (++self.steps > QUANTUM && runners.length > 1) {
            handOver(Rota.QUANTUM_NANOS);
            await(self);
        } else if (questions > 0) {
            // A thread that this one has just woken must not race it for a lock.
            questions -= runners.length - 1;
            settle(self);
        }
    }

    @Override
    public boolean awaitTurn() {
        Runner self = current();
        if (self != null && holder != self) {
            await(self);
        }
        return self != null && !isOver;
    }

    @Override
    public void yields() {
        Runner self = current();
        if (self != null && runners.length > 1) {
            await(self);
            handOver(Rota.YIELD_NANOS);
            await(self);
        }
    }

    /** The thread is about to sleep. It really does, and then waits until the sleep has ended for the baton too. */
    @Override
    public void sleeps(long nanos) {
        Runner self = current();
        if (self != null) {
            await(self);
            long bounded = Math.max(0, Math.min(nanos, Long.MAX_VALUE >> 2));
            self.wakesAt = System.nanoTime() + bounded;
            self.dueAt = Rota.now + bounded;
            self.isSleeping = true;
            handOver(0);
        }
    }

    /** Waits until no thread but this one is on its way to a gate. */
    static void settle(Runner self) {
        long began = System.nanoTime();
        // A thread that wakes may wake another that has been looked at already.
        for (boolean again = true; again; ) {
            again = false;
            for (Runner other : runners) {
                while (other != self && !other.isSettled()) {
                    again = true;
                    other.isLoose = System.nanoTime() - began > SETTLE_PATIENCE;
                    Native.pause(SETTLE_MICROS);
                }
            }
        }
    }

    private static Runner current() {
        Actor actor = isOver ? null : Actor.visible();
        return actor != null && actor.scheduling instanceof Runner runner ? runner : null;
    }

    private static void handOver(long nanos) {
        Rota.now += nanos;
        holder = null;
        ExploreNative.unblock(steward);
    }

    private static void await(Runner self) {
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
            ExploreNative.unblock(steward);
        }
        while (holder != self && !isOver) {
            ExploreNative.block(GATE_MICROS);
        }
        self.isAtGate = false;
    }
}
