package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.Trail;
import racewit.runtime.vm.Comparisons;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.Memory;

/**
 * A counted loop over arrays, whose accesses are accounted for all at once. Nothing can stop it: every index has been
 * checked, and the agent's {@code loops} rule out the rest.
 *
 * <p>The accesses are counted before the loop begins. Those to an array that the thread owns are remembered there, and
 * the others are runs in its {@link Stretch}.
 */
public final class ArrayLoop {
    /** A shorter loop is quicker with its own hooks. */
    private static final int MIN_TRIPS = 8;
    /** The thread's count of unlogged accesses must have room for a loop's. */
    private static final int MAX_TRIPS = 1 << 26;

    /** Set where every access must have its own hook. */
    public static boolean isOff;

    private final LoggedThread thread;
    /** The first {@link #count} are the loop's accesses, in their order. */
    private final IdentityList<LoopAccess> accesses = new IdentityList<>();
    private int count;
    private int trips;
    /** Null unless it has an access to a shared array. */
    private Stretch stretch;

    private ArrayLoop(LoggedThread thread) {
        this.thread = thread;
    }

    /** Null if the loop is not worth it, or if its counter would wrap around. */
    public static ArrayLoop begin(int first, int stride, int bound, int comparison) {
        int direction = comparison == Comparisons.AT_LEAST || comparison == Comparisons.MORE ? 1 : -1;
        boolean isStrict = comparison == Comparisons.LESS || comparison == Comparisons.MORE;
        long distance = ((long) bound - first) * direction + (isStrict ? 1 : 0);
        long step = (long) stride * direction;
        if (step <= 0 || distance < MIN_TRIPS * step || !Agent.live || isOff) {
            return null;
        }
        long trips = step == 1 ? distance : (distance + step - 1) / step;
        long end = first + trips * stride;
        return end == (int) end && trips <= MAX_TRIPS ? of((LoggedThread) ThreadState.visible(), (int) trips) : null;
    }

    @DontInline
    private static ArrayLoop of(LoggedThread thread, int trips) {
        if (thread == null || !Agent.neverRecords() && (!Agent.summarising || thread.quickNumber == ThreadState.SLOW)) {
            return null;
        }
        try {
            thread.arrayLoop = thread.arrayLoop == null ? new ArrayLoop(thread) : thread.arrayLoop;
        } catch (OutOfMemoryError exhausted) {
            return null;
        }
        thread.log.keepCounting();
        thread.arrayLoop.end();
        thread.arrayLoop.count = 0;
        thread.arrayLoop.trips = trips;
        return thread.arrayLoop;
    }

    /** Adds the loop's next access. Gives false if that needs its own hooks. */
    @DontInline
    public boolean add(Object array, int first, int stride, int id) {
        Site site = Sites.peek(id);
        long last = first + (long) stride * (trips - 1);
        if (site == null || site.isWatched || Math.min(first, last) < 0 || array == null
                || Math.max(first, last) >= Memory.lengthOf(array)) {
            return false;
        }
        try {
            StandIn standIn = Agent.neverRecords() ? null : thread.standInOf(array, id);
            int card = standIn == null || standIn.mark > 0 ? 0
                    : Ownership.cardOf(thread, site, standIn, Card.WITH_TRAILS);
            if (standIn == null ? !thread.isFreeAt(site, trips) : card == 0 && !shares(site, standIn.shadow())) {
                return false;
            }
            if (count == accesses.size()) {
                accesses.add(new LoopAccess());
            }
            accesses.get(count++).set(site, standIn, card, first, stride);
            return true;
        } catch (OutOfMemoryError exhausted) {
            return false;
        }
    }

    /** A site that is warming up does that at its own instruction. */
    @ForceInline
    private boolean shares(Site site, Shadow shadow) {
        if (shadow.owner == 0) {
            shadow.touch(thread, null);
        }
        stretch = Ownership.mayBeShared(thread, site, shadow, trips) ? Stretch.ifLong(thread, site, trips) : null;
        return stretch != null;
    }

    /** All accesses have been added. Gives null if they need their own hooks after all. */
    @DontInline
    public ArrayLoop commit() {
        try {
            if (stretch != null && !entersStretch()) {
                return null;
            }
            rememberAll();
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
        return this;
    }

    @DontInline
    private boolean entersStretch() {
        boolean fits = Agent.recording && stretch.opens(count);
        for (int i = 0; i < count && fits; i++) {
            LoopAccess access = accesses.get(i);
            fits = access.shadow == null
                    || stretch.hasRun(access.site, access.shadow, access.first, access.stride, trips, access.head)
                    || stretch.claimsRun(access.shadow, access.array(), access.first, access.stride, trips,
                            access.head);
        }
        return fits && stretch.enters();
    }

    @ForceInline
    private void rememberAll() {
        Ownership.leaveOut(thread, (long) count * (trips - 1));
        for (int i = 0; i < count; i++) {
            LoopAccess access = accesses.get(i);
            int visit = thread.visit(access.site, trips);
            if (access.shadow != null) {
                stretch.addRun(access.site, visit, access.shadow, access.name, access.first, access.stride, trips,
                        count, access.head | thread.silence);
            } else if (access.card != 0) {
                int last = access.first + access.stride * (trips - 1);
                Ownership.remember(thread, access.site, visit, access.card, last, access.writes);
                Trail.set(access.card, access.writes, thread.progress, access.stride, trips, count);
            }
        }
    }

    /** The code after a loop has been reached, by whatever way. */
    public void end() {
        if (stretch != null) {
            stretch.leave();
            stretch = null;
        }
    }
}
