package racewit.runtime.schedule.replay;

import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.Memory;

/**
 * The time by which threads are held and sleep in a search. It runs with the real one, and skips ahead while every
 * thread that is not blocked or held sleeps by it. The program's own readings skip with it.
 */
final class Clock {
    /** A skip is short, so that a hold can end between two. */
    private static final long SKIP = 10 * PrefixWatch.MILLIS;
    private static final long STILLNESS = 2 * PrefixWatch.MILLIS;
    private static final long NAP = PrefixWatch.MILLIS / 2;
    private static final long LONGEST = 3_600_000 * PrefixWatch.MILLIS;

    private static final IdentityList<Sleeper> SLEEPERS = new IdentityList<>();
    private static volatile long skipped;

    private Clock() {
    }

    static long now() {
        return System.nanoTime() + skipped;
    }

    static long skipped() {
        return skipped;
    }

    /** Gives what is left of the sleep, which is something if the thread is interrupted or the steering ends. */
    static long sleep(ThreadState thread, long nanos, Steerer steerer) {
        if (nanos > LONGEST) {
            return nanos;
        }
        thread.hide();
        Sleeper self = new Sleeper(thread, now() + nanos);
        add(self);
        long moved = System.nanoTime();
        while (self.left() > 0 && steerer.hurries() && !Memory.isInterrupted(thread.javaThread)) {
            moved = isNext(self) && Activity.ofAll() == Activity.ASLEEP ? moved : System.nanoTime();
            boolean skips = System.nanoTime() - moved > STILLNESS;
            if (skips) {
                skip(Math.min(SKIP, self.left()));
            }
            ThreadPlan.nap(skips ? NAP / 8 : Math.min(NAP, self.left()));
        }
        remove(self);
        thread.show();
        return self.left();
    }

    /** What a thread does that sleeps by this clock; null for any other. */
    static synchronized Activity activityOf(ThreadState thread) {
        for (int i = 0; i < SLEEPERS.size(); i++) {
            if (SLEEPERS.get(i).thread == thread) {
                return SLEEPERS.get(i).left() > 0 ? Activity.ASLEEP : Activity.RUNNING;
            }
        }
        return null;
    }

    private static synchronized boolean isNext(Sleeper sleeper) {
        for (int i = 0; i < SLEEPERS.size(); i++) {
            if (SLEEPERS.get(i).due - sleeper.due < 0) {
                return false;
            }
        }
        return true;
    }

    private static synchronized void skip(long nanos) {
        skipped += nanos;
    }

    private static synchronized void add(Sleeper sleeper) {
        SLEEPERS.add(sleeper);
    }

    private static synchronized void remove(Sleeper sleeper) {
        SLEEPERS.remove(sleeper);
    }

    private static final class Sleeper {
        final ThreadState thread;
        final long due;

        Sleeper(ThreadState thread, long due) {
            this.thread = thread;
            this.due = due;
        }

        long left() {
            return Math.max(0, due - now());
        }
    }
}
