package racewit.runtime.schedule;

import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;

/**
 * Says which thread goes next. Each thread tells it of its own steps, and it holds a thread back by not returning.
 * What a scheduler does not override happens as the JVM has it.
 */
public interface Scheduler {
    /** Stands for the slot of a step that is about all of an object. */
    long ANY_SLOT = Long.MIN_VALUE;

    /** How a wait went. */
    enum Waited { NOT_YET, SIGNALLED, UNSIGNALLED }

    /** A step is about to happen. Its subject is null unless it is on an object. */
    default void before(ThreadState thread, Site site, int visit, Shadow subject, long slot) {
    }

    /** A step has happened. */
    default void after(ThreadState thread, Site site, int visit) {
    }

    /** The next step is on this object too. */
    default void alsoAbout(ThreadState thread, Object other) {
    }

    /** A step has been logged, but its call may block before it says that it is done. */
    default void mayBlock(ThreadState thread, Site site, int visit) {
    }

    /** In place of {@link #after}, for a step that has only said that it wants a class or a future's result. */
    default void mayYetBlock(ThreadState thread, Site site, int visit) {
    }

    /** A logical thread that no other started has begun. Its origin is one of the {@code PlanCodes}. */
    default void began(ThreadState thread, int origin, String name) {
    }

    /** A thread is about to start its nth. */
    default void forked(ThreadState parent, ThreadState child, int ordinal) {
    }

    /** A thread has come to life, before any of its code runs. */
    default void starts() {
    }

    /** The thread's logical thread has taken its last step. */
    default void ended(ThreadState thread) {
    }

    /** In place of {@link #before}, for a thread that may be held as it has just entered a synchronized method. */
    default void entered(ThreadState thread, Object monitor, boolean isAgain, Site site, int visit) {
    }

    /** A synchronized method is about to return. */
    default void leaving(Object monitor) {
    }

    /** Whether it decides whom a signal wakes. It must then hear of every signal, also of hidden threads'. */
    default boolean keepsWaitSets() {
        return false;
    }

    /** Does the waiting, unless the real call is to be made. The visit is that of the wake-up. */
    default Waited await(ThreadState thread, WaitSet set, Site site, int visit, long nanos, boolean interruptible) {
        return Waited.NOT_YET;
    }

    /** Gives false if the real call is to be made. */
    default boolean signal(WaitSet set, boolean all) {
        return false;
    }

    /** In place of {@link #before}, for a park. Gives false if the real call is to be made. */
    default boolean park(ThreadState thread, Site site, int visit) {
        before(thread, site, visit, null, 0);
        return false;
    }

    /** A thread has been found alive that was to have ended. Gives whether it has ended now. */
    default boolean awaitEnd(ThreadState caller, Thread javaThread) {
        return false;
    }

    /** The current thread is about to sleep. */
    default void sleeps(long nanos) {
    }

    /** Has it sleep by the scheduler's own clock, if there is one. Gives what is left for the real sleep. */
    default long sleepOff(ThreadState thread, long nanos) {
        return nanos;
    }

    /** It is about to yield. */
    default void yields() {
    }

    /** Waits until the current thread may act between steps. Gives false if it was to run in turn, but does not. */
    default boolean awaitTurn() {
        return true;
    }

    /** The value that the program is to see at a step that takes an input. */
    default long input(ThreadState thread, Site site, int visit, long real) {
        return real;
    }

    /** A deadline by the clock that the program sees, by the real one. */
    default long realDeadline(long millis) {
        return millis;
    }

    /** One of several runs of tests, which each have goals of their own, is about to begin. */
    default void trialBegins(String test) {
    }

    /** Called on the thread that ends the JVM. */
    default void jvmEnds() {
    }
}
