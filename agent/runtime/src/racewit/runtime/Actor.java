package racewit.runtime;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.stubs.ThreadFields;

/**
 * The agent's state for one thread of the program. Only that thread changes it, but at every step: so it is padded, as
 * are its busiest parts, lest the collector move it into one cache line with another thread's.
 */
@Contended
public final class Actor {
    /** Owns no object. */
    static final int SLOW = Integer.MIN_VALUE;
    private static final int CACHED_ARRAYS = 64;
    private static final Shadows.Entry[] NO_ARRAYS = new Shadows.Entry[CACHED_ARRAYS];
    private static final Counter NUMBERS = new Counter();
    private static final long READING = Memory.UNSAFE.objectFieldOffset(Actor.class, "reading");
    private static final int IDS_RESERVED = 256;

    final Thread thread;
    final int number = (int) NUMBERS.take(1);
    final Log log = new Log(this);
    final Access access = new Access(this);
    final Monitors monitors = new Monitors(this);
    /** {@link Records#SILENT} if nobody saw the thread start, so that its accesses cannot be ordered. */
    final int silence;
    /** Only {@link #run} changes it. */
    Strand strand;
    /** Null unless there is an {@link Exploration}. */
    Member member;
    /** Null unless the strand is a class initialiser or a test. */
    Scopes.Scope scope;
    /** Null until it first needs one. */
    Sweep sweep;
    /** The innermost modelled call that is running. */
    Call call;
    /** Its number while an access to an object that it owns needs only to be counted, or else {@link #SLOW}. */
    int quickNumber;
    /** How many records it has logged, in the high half; and how many accesses it has left out since, in the low. */
    long progress;
    /** The id of the shadow whose object it is reading with no lock, or 0. */
    volatile long reading;
    /** Whether the thread has taken its last step. */
    boolean hasEnded;
    /** Whether a test runner started it for its own work, before any test. */
    boolean isRunners;
    /** How many {@link Troubles} it has had. */
    volatile int troubles;
    /** How many locks it holds. */
    int locks;
    /** The id of the synchroniser that it is calling by reflection or a method handle, or 0. */
    long indirectReceiver;
    /** The replaced call whose NullPointerException is about to be made. */
    Site callOnNull;
    /** Its last first use of a class, and how many records it had logged by then. */
    Site lastUse;
    int lastUsePosition;
    /** The next in its bucket of {@link Actors}. */
    Actor next;
    /** Its log's position when it was last found in a deadlock. */
    int stuckPosition = -1;
    /** In a replay: whether it waits for its turn, and whether it has been let go into a deadlock. */
    volatile boolean gated;
    volatile boolean unleashed;

    /** How deep it is in class loading, linking or the agent's own work, none of which is the program's behaviour. */
    private int hidden;
    /** Its strand's {@link Visits#table}, or none. */
    private int[] visits = Visits.NO_TABLE;
    /** By site: the array that was there last. */
    private Shadows.Entry[] arrays = NO_ARRAYS;
    private long nextId;
    private long idLimit;

    Actor(Thread thread, Strand strand, boolean unseen) {
        this.thread = thread;
        this.strand = strand;
        silence = unseen ? Records.SILENT : 0;
        ((ThreadFields) (Object) thread).racewit$state = this;
        refresh();
    }

    /** The current thread's actor, or null. */
    static Actor current() {
        return of(Thread.currentThread());
    }

    static Actor of(Thread thread) {
        return ((ThreadFields) (Object) thread).racewit$state;
    }

    /** The current thread's actor if what it does is the program's behaviour, else null. */
    static Actor visible() {
        Actor actor = current();
        return actor != null && actor.hidden == 0 && !Agent.exhausted ? actor : null;
    }

    /** Like {@link #visible}, but a thread that the JVM started gets an actor once it runs the program's code. */
    static Actor at(int site) {
        Actor actor = current();
        if (actor == null && Agent.live && !Agent.exhausted && !Sites.get(site).is(Site.LIBRARY)) {
            actor = adopt(Thread.currentThread(), true);
        }
        return actor != null && actor.hidden == 0 && !Agent.exhausted ? actor : null;
    }

    /** Makes an actor for a thread that no actor started. */
    @DontInline
    static Actor adopt(Thread thread, boolean unseen) {
        Actor actor = new Actor(thread, new Strand(), unseen);
        Actors.add(actor);
        if (unseen) {
            String quoted = "\"" + actor.name() + "\"";
            Native.omit("the JVM or native code started thread " + quoted + ": its accesses were not checked");
        }
        Replay.cast(actor, Role.THREAD, actor.name());
        return actor;
    }

    String name() {
        String name = thread.getName();
        return name.isEmpty() ? "virtual-" + number : name;
    }

    /** Its innermost frames outside the hooks, each on a new line. */
    String describeStack(int frames) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().startsWith("java.lang.Racewit$")) {
                text.setLength(0);
                shown = 0;
            } else if (shown++ < frames) {
                text.append("\n      at ").append(frame);
            }
        }
        return text.toString();
    }

    /** Counts a step. If a modelled call is running, that call has called back into instrumented code. */
    int step(Site site) {
        interruptCall();
        return visit(site);
    }

    /** Counts a visit of its strand's, and gives its number. */
    @ForceInline
    int visit(Site site) {
        return visit(site, 1);
    }

    /** Counts two visits, for a step with two halves, and gives the first one's number. */
    int visitTwice(Site site) {
        return visit(site, 2) - 1;
    }

    /** Counts so many visits, and gives the last one's number. */
    @ForceInline
    int visit(Site site, int times) {
        return isBusyAt(site) ? visitBusily(site, times) : visitSlowly(site, times);
    }

    /** Whether its strand's table has this site's count. */
    @ForceInline
    boolean isBusyAt(Site site) {
        return Visits.has(visits, site.place);
    }

    /** Like {@link #visit}, where that holds. */
    @ForceInline
    int visitBusily(Site site, int times) {
        return Visits.add(visits, site.place, times);
    }

    @DontInline
    private int visitSlowly(Site site, int times) {
        int count = strand.visits.add(site.place, times);
        if (visits != strand.visits.table) {
            visits = strand.visits.table;
        }
        return count;
    }

    /** Goes on as another strand. */
    void run(Strand next) {
        strand = next;
        visits = Visits.NO_TABLE;
    }

    void interruptCall() {
        access.abandon();
        if (call != null && !call.calledBack) {
            call.callBack();
        }
    }

    /** Whether the calls that it has begun are those that an exception may now have ended. */
    boolean mayUnwind() {
        return hidden == (call != null && call.hides ? 1 : 0);
    }

    void stopReading() {
        Memory.UNSAFE.putLongRelease(this, READING, 0);
    }

    boolean isCalledBack() {
        Call running = call;
        return running != null && running.calledBack;
    }

    /** The flags of an access that this thread makes at a site. */
    int flagsAt(Site site) {
        return site.is(Site.SILENT) ? Records.SILENT : silence;
    }

    void hide() {
        hidden++;
        quickNumber = SLOW;
    }

    void show() {
        if (hidden > 0) {
            hidden--;
        }
        refresh();
    }

    /** Sets how deep it is hidden, and gives how deep it was. */
    int swapHidden(int depth) {
        int before = hidden;
        hidden = depth;
        refresh();
        return before;
    }

    void refresh() {
        quickNumber = hidden == 0 && strand.role == null && (call == null || call.calledBack) ? number : SLOW;
    }

    /** Another thread's state. A subclass's or a virtual thread's way to tell it is no behaviour of this one. */
    Thread.State stateOf(Actor other) {
        hide();
        try {
            return other.thread.getState();
        } finally {
            show();
        }
    }

    /** The array's shadow, if the site had this array last. */
    Shadow cachedShadow(Object array, int site) {
        Shadows.Entry entry = cachedEntry(array, site);
        return entry == null ? null : entry.shadow;
    }

    Shadows.Entry entryOfArray(Object array, int site) {
        Shadows.Entry entry = cachedEntry(array, site);
        if (entry == null) {
            arrays = arrays == NO_ARRAYS ? new Shadows.Entry[CACHED_ARRAYS] : arrays;
            entry = Shadows.entry(array);
            arrays[site & CACHED_ARRAYS - 1] = entry;
        }
        return entry;
    }

    private Shadows.Entry cachedEntry(Object array, int site) {
        Shadows.Entry entry = arrays[site & CACHED_ARRAYS - 1];
        return entry != null && entry.get() == array ? entry : null;
    }

    long nextObjectId() {
        if (nextId == idLimit) {
            nextId = Shadow.reserveIds(IDS_RESERVED);
            idLimit = nextId + IDS_RESERVED;
        }
        return nextId++;
    }
}
