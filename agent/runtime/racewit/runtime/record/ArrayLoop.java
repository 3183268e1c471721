package racewit.runtime.record;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.LoopTrail;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Comparisons;
import racewit.runtime.vm.IdentityList;

/**
 * A counted loop over arrays, whose accesses are accounted for all at once. Nothing can stop it: every index has been
 * checked, and the agent's {@code loops} rule out the rest.
 *
 * <p>If the thread owns all the arrays, the accesses are counted and remembered before the loop begins. If not, the
 * arrays stay locked while it runs, and the accesses are logged afterwards, with the values that the arrays then hold.
 */
public final class ArrayLoop {
    /** A shorter loop is quicker with its own hooks. */
    private static final int MIN_TRIPS = 8;
    /** A longer one would keep other threads from its arrays for too long. */
    private static final int MAX_LOCKED_TRIPS = 1 << 16;

    /** Set where every access must have its own hook. */
    public static boolean isOff;

    private final LoggedThread thread;
    /** The first {@link #count} are the loop's accesses, in their order. */
    private final IdentityList<LoopAccess> accesses = new IdentityList<>();
    private final ArrayLoopLog log;
    private int count;
    private int trips;
    /** Whether it has locked its arrays, and is yet to be logged. */
    private boolean isOpen;

    private ArrayLoop(LoggedThread thread) {
        this.thread = thread;
        log = new ArrayLoopLog(thread, accesses);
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
        return end == (int) end && trips == (int) trips ? of((LoggedThread) ThreadState.visible(), (int) trips) : null;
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
        thread.arrayLoop.close();
        thread.arrayLoop.trips = trips;
        return thread.arrayLoop;
    }

    /** Adds the loop's next access. Gives false if that needs its own hooks. */
    @DontInline
    public boolean add(Object array, int first, int stride, int id) {
        Site site = Sites.peek(id);
        long last = first + (long) stride * (trips - 1);
        if (site == null || site.isWatched || Math.min(first, last) < 0 || array == null
                || Math.max(first, last) >= Array.getLength(array)) {
            return false;
        }
        try {
            Shadows.Entry entry = Agent.neverRecords() ? null : thread.entryOfArray(array, id);
            if (entry == null ? !thread.isFreeAt(site, trips) : !admits(site, entry.shadow)) {
                return false;
            }
            if (count == accesses.size()) {
                accesses.add(new LoopAccess());
            }
            accesses.get(count++).set(site, entry, (int) last, stride);
            return true;
        } catch (OutOfMemoryError exhausted) {
            return false;
        }
    }

    /** A site that is warming up, or that has a stack to take, does that at its own instruction. */
    @ForceInline
    private boolean admits(Site site, Shadow shadow) {
        if (shadow.owner == Shadow.SHARED) {
            return !site.stacks.covers(thread.logical.visits.at(site.place), shadow, thread);
        }
        if (shadow.owner == 0) {
            shadow.touch(thread, null);
        }
        if (shadow.owner != thread.number || site.credit > 0) {
            return false;
        }
        shadow.extras().ownTrail(false);
        return true;
    }

    /** All accesses have been added. Gives null if they need their own hooks after all. */
    @DontInline
    public ArrayLoop commit() {
        try {
            for (int i = 0; i < count; i++) {
                if (accesses.get(i).shadow != null && accesses.get(i).shadow.owner != thread.number) {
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
        Ownership.leaveOut(thread, (long) count * (trips - 1));
        for (int i = 0; i < count; i++) {
            LoopAccess access = accesses.get(i);
            int visit = thread.visit(access.site, trips);
            if (access.shadow != null) {
                Ownership.remember(thread, access.site, visit, access.shadow, access.last, access.writes);
                LoopTrail trail = access.shadow.extras().trail(access.writes);
                trail.progress = thread.progress;
                trail.stride = access.stride;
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
            LoopAccess access = accesses.get(i);
            for (int j = 0; j < count && access.writes; j++) {
                fits &= j == i ? access.stride != 0 : accesses.get(j).shadow != access.shadow;
            }
            access.hold(thread);
            fits = fits && access.shadow.tryLock(thread);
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
            accesses.get(i).shadow.unlock(thread);
            accesses.get(i).array = null;
        }
        isOpen = false;
        count = 0;
    }
}
