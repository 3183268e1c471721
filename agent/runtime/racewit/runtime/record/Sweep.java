package racewit.runtime.record;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Extras;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.Trail;
import racewit.runtime.vm.Bag;
import racewit.runtime.vm.Comparisons;

/**
 * A counted loop over arrays, whose accesses are accounted for all at once. Nothing can stop it: every index has been
 * checked, and the agent's {@code sweeps} rule out the rest.
 *
 * <p>If the thread owns all the arrays, the accesses are counted and remembered before the loop begins. If not, the
 * arrays stay locked while it runs, and the accesses are logged afterwards, with the values that the arrays then hold.
 */
public final class Sweep {
    /** A shorter loop is quicker with its own hooks. */
    private static final int MIN_TRIPS = 8;
    /** A longer one would keep other threads from its arrays for too long. */
    private static final int MAX_LOCKED_TRIPS = 1 << 16;

    /** Set where every access must have its own hook. */
    public static boolean isOff;

    private final LoggedThread actor;
    /** The first {@link #count} are the loop's accesses, in their order. */
    private final Bag<Span> spans = new Bag<>();
    private final SweepLog log;
    private int count;
    private int trips;
    /** Whether it has locked its arrays, and is yet to be logged. */
    private boolean isOpen;

    private Sweep(LoggedThread actor) {
        this.actor = actor;
        log = new SweepLog(actor, spans);
    }

    /** Null if the loop is not worth it, or if its counter would wrap around. */
    public static Sweep begin(int first, int stride, int bound, int comparison) {
        int direction = comparison == Comparisons.AT_LEAST || comparison == Comparisons.MORE ? 1 : -1;
        boolean isStrict = comparison == Comparisons.LESS || comparison == Comparisons.MORE;
        long distance = ((long) bound - first) * direction + (isStrict ? 1 : 0);
        long step = (long) stride * direction;
        if (step <= 0 || distance < MIN_TRIPS * step || !Agent.live || isOff) {
            return null;
        }
        long trips = step == 1 ? distance : (distance + step - 1) / step;
        long end = first + trips * stride;
        return end == (int) end && trips == (int) trips ? of((LoggedThread) Actor.visible(), (int) trips) : null;
    }

    @DontInline
    private static Sweep of(LoggedThread actor, int trips) {
        if (actor == null || !Agent.neverRecords() && (!Agent.summarising || actor.quickNumber == Actor.SLOW)) {
            return null;
        }
        try {
            actor.sweep = actor.sweep == null ? new Sweep(actor) : actor.sweep;
        } catch (OutOfMemoryError exhausted) {
            return null;
        }
        actor.sweep.close();
        actor.sweep.trips = trips;
        return actor.sweep;
    }

    /** Adds the loop's next access. Gives false if that needs its own hooks. */
    @DontInline
    public boolean add(Object array, int first, int stride, int id) {
        Site site = Sites.peek(id);
        long last = first + (long) stride * (trips - 1);
        if (site == null || Math.min(first, last) < 0 || array == null
                || Math.max(first, last) >= Array.getLength(array)) {
            return false;
        }
        try {
            Shadows.Entry entry = Agent.neverRecords() ? null : actor.entryOfArray(array, id);
            if (entry == null ? !actor.isFreeAt(site, trips) : !admits(site, entry.shadow)) {
                return false;
            }
            if (count == spans.size()) {
                spans.add(new Span());
            }
            spans.get(count++).set(site, entry, (int) last, stride);
            return true;
        } catch (OutOfMemoryError exhausted) {
            return false;
        }
    }

    /** A site that is warming up, or that has a stack to take, does that at its own instruction. */
    @ForceInline
    private boolean admits(Site site, Shadow shadow) {
        if (shadow.owner == Shadow.SHARED) {
            return !site.stacks.covers(actor.strand.visits.at(site.place), shadow, actor);
        }
        if (shadow.owner == 0) {
            shadow.touch(actor, null);
        }
        if (shadow.owner != actor.number || site.credit > 0) {
            return false;
        }
        Extras extras = shadow.extras();
        if (extras.writeTrail == null) {
            extras.readTrail = new Trail();
            extras.writeTrail = new Trail();
        }
        return true;
    }

    /** All accesses have been added. Gives null if they need their own hooks after all. */
    @DontInline
    public Sweep commit() {
        try {
            for (int i = 0; i < count; i++) {
                if (spans.get(i).shadow != null && spans.get(i).shadow.owner != actor.number) {
                    return open() ? this : null;
                }
            }
            rememberAll();
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
        return this;
    }

    @ForceInline
    private void rememberAll() {
        Ownership.leaveOut(actor, (long) count * (trips - 1));
        for (int i = 0; i < count; i++) {
            Span span = spans.get(i);
            int visit = actor.visit(span.site, trips);
            if (span.shadow != null) {
                Ownership.remember(actor, span.site, visit, span.shadow, span.last, span.writes);
                Trail trail = span.shadow.extras().trail(span.writes);
                trail.progress = actor.progress;
                trail.stride = span.stride;
                trail.trips = trips;
                trail.accesses = count;
            }
        }
    }

    /** Locks the arrays, if they are free, and if the loop overwrites nothing that it reads or writes. */
    @DontInline
    private boolean open() {
        isOpen = true;
        boolean fits = trips <= MAX_LOCKED_TRIPS && Agent.recording;
        for (int i = 0; i < count && fits; i++) {
            Span span = spans.get(i);
            for (int j = 0; j < count && span.writes; j++) {
                fits &= j == i ? span.stride != 0 : spans.get(j).shadow != span.shadow;
            }
            span.hold(actor);
            fits = fits && span.shadow.tryLock(actor);
        }
        if (!fits) {
            close();
        }
        return fits;
    }

    /** The code after a loop has been reached, by whatever way. */
    public void end() {
        if (isOpen) {
            logAll();
        }
    }

    @DontInline
    private void logAll() {
        try {
            log.add(count, trips);
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            Agent.giveUp();
        } finally {
            close();
        }
    }

    private void close() {
        for (int i = 0; i < count && isOpen; i++) {
            spans.get(i).shadow.unlock(actor);
            spans.get(i).array = null;
        }
        isOpen = false;
        count = 0;
    }
}
