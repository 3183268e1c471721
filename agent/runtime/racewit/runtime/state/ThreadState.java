package racewit.runtime.state;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Counter;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Traits;
import racewit.stubs.ThreadFields;

/**
 * The agent's state for one thread of the program. Only that thread changes it, but at every step: so it is padded, as
 * are its busiest parts, lest the collector move it into one cache line with another thread's.
 *
 * <p>Each higher layer that keeps something for a thread extends it.
 */
@Contended
public abstract class ThreadState {
    /** Owns no object. */
    public static final int SLOW = Integer.MIN_VALUE;
    private static final int CACHED_STAND_INS = 64;
    private static final StandIn[] NO_STAND_INS = new StandIn[CACHED_STAND_INS];
    private static final Counter NUMBERS = new Counter();
    private static final long READING = Memory.UNSAFE.objectFieldOffset(ThreadState.class, "reading");
    private static final int IDS_RESERVED = 256;
    private static final int MANY_ACCESSES = 3 << 30;

    public final Thread javaThread;
    public final int number = (int) NUMBERS.take(1);
    /** {@link Flags#SILENT} if nobody saw the thread start, so that its accesses cannot be ordered. */
    public final int silence;
    /** Only {@link #run} changes it. */
    public LogicalThread logical;
    /** What a scheduler keeps for it, and what the hooks for symbolic inputs do. Only they know the types. */
    public Object scheduling;
    public Object symbolic;
    /** Its number while an access to an object that it owns needs only to be counted, or else {@link #SLOW}. */
    public int quickNumber;
    /** How many records it has logged, in the high half; and how many accesses it has left out since, in the low. */
    public long progress;
    /** The id of the shadow whose object it is reading with no lock, or 0. */
    volatile long reading;
    /** Whether the thread has taken its last step. */
    public boolean hasEnded;
    /** Whether a test runner started it for its own work, before any test. */
    public boolean servesTestRunner;
    /** How often it has failed, or been found stuck. */
    public volatile int troubles;
    /** How many locks it holds. */
    public int locks;
    /** The next in its bucket of {@link ThreadTable}. */
    ThreadState next;
    /** Its log's position when it was last found in a deadlock. */
    public int stuckPosition = -1;
    /** Whether a scheduler keeps it waiting for its turn, and whether one has let it go into a deadlock. */
    public volatile boolean isHeld;
    public volatile boolean isLetGo;

    final Cards cards = new Cards();

    /** How deep it is in class loading, linking or the agent's own work, none of which is the program's behaviour. */
    private int hidden;
    /** Its logical thread's {@link Visits#table}, or none. */
    private int[] visits = Visits.NO_TABLE;
    /** By site: the one that was there last. */
    private StandIn[] standIns = NO_STAND_INS;
    private long nextId;
    private long idLimit;

    protected ThreadState(Thread javaThread, LogicalThread logical, boolean unseen) {
        this.javaThread = javaThread;
        this.logical = logical;
        silence = unseen ? Flags.SILENT : 0;
    }

    /** Makes it its thread's, once it is whole. Other threads read that field with no lock. */
    public final void attach() {
        refresh();
        Memory.UNSAFE.storeFence();
        ((ThreadFields) (Object) javaThread).racewit$state = this;
    }

    /** It is the second thread to touch an object, or the element at this index. */
    protected abstract void shares(Shadow shadow, Object base, int owner, long index);

    /** Whether it is in the JDK's own code of a modelled call. */
    protected boolean isInCall() {
        return false;
    }

    /** Whether it is in code that such a call has called back. */
    protected boolean isCalledBack() {
        return false;
    }

    /** Whether it runs a class initialiser or a test. */
    public boolean isNested() {
        return false;
    }

    /** How many records it has logged, notes aside. */
    public final int position() {
        return (int) (progress >>> 32);
    }

    /** The current thread's state, or null. */
    public static ThreadState current() {
        return of(Thread.currentThread());
    }

    public static ThreadState of(Thread javaThread) {
        return ((ThreadFields) (Object) javaThread).racewit$state;
    }

    /** The current thread's state if what it does is the program's behaviour, else null. */
    public static ThreadState visible() {
        ThreadState thread = current();
        return thread != null && thread.isVisible() ? thread : null;
    }

    public final boolean isVisible() {
        return hidden == 0 && !Agent.exhausted;
    }

    protected final int hiddenDepth() {
        return hidden;
    }

    public final String name() {
        String name = javaThread.getName();
        return name.isEmpty() ? "virtual-" + number : name;
    }

    /** Its innermost frames outside the hooks, each on a new line. */
    public final String describeStack(int frames) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame : javaThread.getStackTrace()) {
            if (frame.getClassName().startsWith(Names.RUNTIME)) {
                text.setLength(0);
                shown = 0;
            } else if (shown++ < frames) {
                text.append("\n      at ").append(frame);
            }
        }
        return text.toString();
    }

    /** Counts a visit of its logical thread's, and gives its number. */
    @ForceInline
    public final int visit(Site site) {
        return visit(site, 1);
    }

    /** Counts two visits, for a step with two halves, and gives the first one's number. */
    public final int visitTwice(Site site) {
        return visit(site, 2) - 1;
    }

    /** Counts so many visits, and gives the last one's number. */
    @ForceInline
    public final int visit(Site site, int times) {
        return isBusyAt(site) ? visitBusily(site, times) : visitSlowly(site, times);
    }

    /** Whether a fast path may count its step at this site, and leave it out. */
    @ForceInline
    public final boolean isQuickAt(Site site) {
        return isBusyAt(site) && !isDueToLog();
    }

    /** Whether it must log something, lest its count of unlogged accesses overflow. */
    @ForceInline
    public final boolean isDueToLog() {
        return ((int) progress & MANY_ACCESSES) != 0;
    }

    /** Whether its logical thread's table has this site's count. */
    @ForceInline
    private boolean isBusyAt(Site site) {
        return Visits.has(visits, site.place);
    }

    /** Like {@link #visit}, where that holds. */
    @ForceInline
    public final int visitBusily(Site site, int times) {
        return Visits.add(visits, site.place, times);
    }

    @DontInline
    private int visitSlowly(Site site, int times) {
        int count = logical.visits.add(site.place, times);
        if (visits != logical.visits.table) {
            visits = logical.visits.table;
        }
        return count;
    }

    /** Goes on as another logical thread. */
    public final void run(LogicalThread next) {
        logical = next;
        visits = Visits.NO_TABLE;
    }

    /** Whether its next so many steps at a site need only be counted, where nothing is recorded. */
    public final boolean isFreeAt(Site site, int steps) {
        Steering steering = logical.steering;
        return !isInCall() && !site.isWatched && (steering == null || steering.isFree(site, steps));
    }

    public final boolean isSteered() {
        return logical.steering != null;
    }

    final void stopReading() {
        Memory.UNSAFE.putLongRelease(this, READING, 0);
    }

    /** The flags of an access that this thread makes at a site. */
    public final int flagsAt(Site site) {
        return site.is(Traits.SILENT) ? Flags.SILENT : silence;
    }

    public final void hide() {
        hidden++;
        quickNumber = SLOW;
    }

    public final void show() {
        if (hidden > 0) {
            hidden--;
        }
        refresh();
    }

    /** Sets how deep it is hidden, and gives how deep it was. */
    public final int swapHidden(int depth) {
        int before = hidden;
        hidden = depth;
        refresh();
        return before;
    }

    public final void refresh() {
        quickNumber = hidden == 0 && !isSteered() && !isInCall() ? number : SLOW;
    }

    /** Another thread's state. A subclass's or a virtual thread's way to tell it is no behaviour of this one. */
    public final Thread.State stateOf(ThreadState other) {
        hide();
        try {
            return other.javaThread.getState();
        } finally {
            show();
        }
    }

    /** The stand-in of an object that has none of the agent's fields. */
    @ForceInline
    public final StandIn standInOf(Object object, int site) {
        StandIn last = standIns[site & CACHED_STAND_INS - 1];
        return last != null && last.get() == object ? last : findStandIn(object, site);
    }

    /** Likewise, but null if it has none yet. */
    @ForceInline
    public final StandIn knownStandIn(Object object, int site) {
        StandIn last = standIns[site & CACHED_STAND_INS - 1];
        return last != null && last.get() == object ? last : findKnownStandIn(object, site);
    }

    @DontInline
    private StandIn findStandIn(Object object, int site) {
        standIns = standIns == NO_STAND_INS ? new StandIn[CACHED_STAND_INS] : standIns;
        StandIn found = StandIns.of(object);
        standIns[site & CACHED_STAND_INS - 1] = found;
        return found;
    }

    @DontInline
    private StandIn findKnownStandIn(Object object, int site) {
        StandIn found = quickNumber == SLOW || standIns == NO_STAND_INS ? null : StandIns.peek(object);
        if (found != null) {
            standIns[site & CACHED_STAND_INS - 1] = found;
        }
        return found;
    }

    final long nextObjectId() {
        if (nextId == idLimit) {
            nextId = Shadow.reserveIds(IDS_RESERVED);
            idLimit = nextId + IDS_RESERVED;
        }
        return nextId++;
    }
}
