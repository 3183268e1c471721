package racewit.runtime.schedule.replay;

import racewit.runtime.schedule.Scheduler;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;

/** A thread that is about to take a step at a place of an {@link Aim}. */
final class Arrival {
    final ThreadState thread;
    final Site site;
    final int visit;

    /** Null unless the step is on an object. */
    final Shadow subject;
    final long slot;

    /** The monitor of the synchronized method that it has just entered, which it gives back while it is held. */
    final Object monitor;

    final long time = System.nanoTime();

    Arrival(ThreadState thread, Site site, int visit, Shadow subject, long slot, Object monitor) {
        this.thread = thread;
        this.site = site;
        this.visit = visit;
        this.subject = subject;
        this.slot = slot;
        this.monitor = monitor;
    }

    boolean isOnVariableOf(Arrival other) {
        return subject == other.subject
                && (slot == other.slot || slot == Scheduler.ANY_SLOT || other.slot == Scheduler.ANY_SLOT);
    }
}
