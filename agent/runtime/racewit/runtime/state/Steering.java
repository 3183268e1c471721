package racewit.runtime.state;

/** What holds a logical thread to a plan. While it has one, no fast path may pass over a step without asking. */
public interface Steering {
    /** Whether the logical thread's next so many steps at a site need only be counted. */
    boolean isFree(Site site, int steps);
}
