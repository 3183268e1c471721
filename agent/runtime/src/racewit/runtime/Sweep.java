package racewit.runtime;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;

/**
 * A counted loop over arrays that its thread owns. All its accesses are counted and remembered before it begins, which
 * is right since nothing can stop it: every index has been checked, and the agent's {@code sweeps} rule out the rest.
 */
final class Sweep {
    /** The comparisons with which a loop can end. */
    private static final int LESS = 0;
    private static final int AT_LEAST = 1;
    private static final int MORE = 2;
    /** A shorter loop is quicker with its own hooks. */
    private static final int MIN_TRIPS = 8;

    private final Actor actor;
    /** The first {@link #count} are the loop's accesses, in their order. */
    private final Bag<Span> spans = new Bag<>();
    private int count;
    private int trips;

    private Sweep(Actor actor) {
        this.actor = actor;
    }

    /** Null if the loop is not worth it, or if its counter would wrap around. */
    static Sweep begin(int first, int stride, int bound, int comparison) {
        int direction = comparison == AT_LEAST || comparison == MORE ? 1 : -1;
        long distance = ((long) bound - first) * direction + (comparison == LESS || comparison == MORE ? 1 : 0);
        long step = (long) stride * direction;
        if (step <= 0 || distance < MIN_TRIPS * step || !Agent.live || Agent.exploring) {
            return null;
        }
        long trips = step == 1 ? distance : (distance + step - 1) / step;
        long end = first + trips * stride;
        return end == (int) end && trips == (int) trips ? of(Actor.visible(), (int) trips) : null;
    }

    @DontInline
    private static Sweep of(Actor actor, int trips) {
        if (actor == null || !Agent.onlyReplaying && (!Agent.summarising || actor.quickNumber == Actor.SLOW)) {
            return null;
        }
        try {
            actor.sweep = actor.sweep == null ? new Sweep(actor) : actor.sweep;
        } catch (OutOfMemoryError exhausted) {
            return null;
        }
        actor.sweep.count = 0;
        actor.sweep.trips = trips;
        return actor.sweep;
    }

    /** Adds the loop's next access. Gives false if that needs its own hooks. */
    @DontInline
    boolean add(Object array, int first, int stride, int id) {
        Site site = Sites.peek(id);
        long last = first + (long) stride * (trips - 1);
        if (site == null || Math.min(first, last) < 0 || array == null
                || Math.max(first, last) >= Array.getLength(array)) {
            return false;
        }
        try {
            return Agent.onlyReplaying ? Replay.isFree(actor, site) && keep(site, null, 0, 0)
                    : site.credit <= 0 && keep(site, actor.shadowOfArray(array, id), (int) last, stride);
        } catch (OutOfMemoryError exhausted) {
            return false;
        }
    }

    private boolean keep(Site site, Shadow shadow, int last, int stride) {
        if (shadow != null) {
            if (shadow.owner == 0) {
                shadow.touch(actor, null);
            }
            if (shadow.owner != actor.number) {
                return false;
            }
            Extras extras = shadow.extras();
            extras.swept = extras.swept == null ? new Trail[] {new Trail(), new Trail()} : extras.swept;
        }
        if (count == spans.size()) {
            spans.add(new Span());
        }
        Span span = spans.get(count++);
        span.site = site;
        span.shadow = shadow;
        span.last = last;
        span.stride = stride;
        return true;
    }

    /** Does what the loop's hooks would. */
    @DontInline
    Sweep commit() {
        Ownership.leaveOut(actor, (long) count * (trips - 1));
        for (int i = 0; i < count; i++) {
            Span span = spans.get(i);
            int visit = actor.strand.visit(span.site, trips);
            if (span.shadow != null) {
                boolean writes = span.site.is(Site.WRITES);
                Ownership.remember(actor, span.site, visit, span.shadow, span.last, writes);
                Trail trail = span.shadow.extras().swept[writes ? 1 : 0];
                trail.progress = actor.progress;
                trail.stride = span.stride;
                trail.trips = trips;
                trail.accesses = count;
            }
        }
        return this;
    }

    /** One access of the loop. */
    private static final class Span {
        Site site;
        Shadow shadow;
        int last;
        int stride;
    }

    /** The way by which a sweep came to an array's last unlogged read, or write. */
    static final class Trail {
        /** The {@link Actor#progress} of that access. If the array has another, the trail is out of date. */
        long progress;
        int stride;
        int trips;
        /** How many accesses each trip makes. */
        int accesses;

        /** How many trips before the one to the element {@code last} it was at {@code index}; 0 if it was not. */
        int tripsBack(int last, long index) {
            long distance = last - index;
            boolean hits = stride != 0 && distance % stride == 0 && distance / stride > 0 && distance / stride < trips;
            return hits ? (int) (distance / stride) : 0;
        }
    }
}
