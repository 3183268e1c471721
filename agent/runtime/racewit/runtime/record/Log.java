package racewit.runtime.record;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Buffer;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Row;
import racewit.runtime.vm.Traits;

/** One thread's records, in a native buffer that the Rust side reads up to its published fill at any time. */
@Contended
public final class Log {
    /** What a write replaced, where that is not known. It must equal nothing that is read. */
    public static final long UNKNOWN = Long.MIN_VALUE;
    private static final long WORD = Long.BYTES;
    private static final long HEADER_BYTES = Buffer.HEADER_WORDS * WORD;
    private static final long RECORD_BYTES = Row.WORDS * WORD;

    /** How many more stretches come before the thread has {@link Rereads}. */
    int untilRereads = Rereads.SOONEST;

    private final LoggedThread thread;
    private final Repeats repeats = new Repeats();
    private long buffer;
    private long cursor;
    private long limit;
    /** Where the buffer is nearly full. */
    private long due;
    private long stamp;
    /** Whether the next record needs a new stamp, whatever it is about. */
    private boolean stale;
    /** How many accesses make a {@link Stretch} long, and how many the present one lacks for that. */
    private int longStretch = Stretch.SHORTEST;
    private int untilLong = Stretch.SHORTEST;
    /** The sum of the ids of the locks that the thread holds. */
    private long heldLocks;

    Log(LoggedThread thread) {
        this.thread = thread;
    }

    /** Takes a stamp that is later than every record so far. */
    public Log now() {
        stale = true;
        return this;
    }

    /** Takes a stamp later than this one. All threads write to the counter, so one that is late enough is kept. */
    public void after(long other) {
        stale |= stamp <= Math.max(other, lastEpoch());
    }

    /** That of its last record. */
    public long stamp() {
        return stamp;
    }

    /** Logs a record that is about no object. */
    public void add(int head, Site site, int visit, long value) {
        add(head, site, visit, 0, 0, 0, value, 0);
    }

    /** Logs a record on a synchroniser. */
    @DontInline
    public void add(int head, Site site, int visit, Shadow shadow, int name, long slot, long value) {
        shadow.touch(thread, null);
        addInline(head, site, visit, shadow.id, name, slot, value, 0);
    }

    /** Logs a record. Its head is its kind and flags. */
    @DontInline
    public void add(int head, Site site, int visit, long object, int name, long slot, long value, long old) {
        addInline(head, site, visit, object, name, slot, value, old);
    }

    /** Likewise, for monitors, which make most of them. */
    @ForceInline
    public void addInline(int head, Site site, int visit, long object, int name, long slot, long value, long old) {
        if (!Agent.recording) {
            return;
        }
        int kind = head & 0xff;
        if (synchronises(kind)) {
            endStretch();
            boolean changesScope = kind == Records.INITIALISE || kind == Records.TEST || kind == Records.FINISH;
            if (changesScope && thread.stretch != null) {
                thread.stretch.rereads.close(thread);
            }
            heldLocks += kind == Records.ACQUIRE ? object : kind == Records.RELEASE ? -object : 0;
        }
        getReady();
        if (kind != Records.STACK) {
            repeats.forget();
        }
        write(head, name, site == null ? 0 : step(site, visit), freshStamp(), object, slot, old);
        complete(value);
    }

    @ForceInline
    private static boolean synchronises(int kind) {
        return kind != Records.STACK && kind != Records.STAMP && kind != Records.INPUT && kind != Records.START
                && kind != Records.UNCHANGED && kind != Records.REPLACED;
    }

    /** Counts so many accesses to shared objects. Gives whether the stretch is still short. */
    @ForceInline
    boolean lengthen(int count) {
        if (untilLong <= 0) {
            return false;
        }
        untilLong -= count;
        return untilLong > 0;
    }

    /** Starts the count of unlogged accesses anew, before it overflows. */
    @ForceInline
    public void keepCounting() {
        if (thread.isDueToLog()) {
            add(Records.STAMP, null, 0, 0);
        }
    }

    long heldLocks() {
        return heldLocks;
    }

    @ForceInline
    private void endStretch() {
        if (untilLong <= 0 && thread.stretch != null) {
            longStretch = thread.stretch.end(longStretch);
        }
        beginStretch();
    }

    @ForceInline
    private void beginStretch() {
        untilLong = longStretch;
        untilRereads = Math.max(untilRereads - 1, 0);
    }

    /** Puts what the thread does next after the logged accesses to an object that a read or a write conflicts with. */
    void follow(Shadow shadow, boolean writes) {
        if (shadow.writer != thread.number && shadow.writer != 0) {
            after(shadow.writeStamp);
        }
        if (stale || writes && shadow.reader != thread.number && shadow.reader != 0) {
            now().add(Records.STAMP, null, 0, 0);
        }
    }

    /** Comes before an access that will be logged, with its shadow locked. */
    @ForceInline
    public void announce(int head, Shadow shadow, long slot) {
        int kind = head & 0xff;
        boolean writes = kind != Records.READ && kind != Records.QUERY;
        if (shadow.claims != null) {
            boolean isOnContents = kind == Records.QUERY || kind == Records.MUTATE;
            Claims.clear(thread, shadow, isOnContents ? Claims.CONTENTS : slot, writes);
        }
        if (writes) {
            Rereads.clear(thread, shadow, slot);
        }
    }

    @ForceInline
    private long freshStamp() {
        if (stale) {
            stale = false;
            stamp = Memory.UNSAFE.getAndAddLong(null, Agent.clock, 1) + 1;
        }
        return stamp;
    }

    /** Whether the next record can be written at the cursor. A log that is not open has no room. */
    @ForceInline
    private boolean isReady() {
        return cursor + RECORD_BYTES <= limit & !repeats.hasPending();
    }

    @ForceInline
    private void getReady() {
        if (!isReady()) {
            prepare();
        }
    }

    @DontInline
    private void prepare() {
        openIfNew();
        endRepeats();
        makeRoom(RECORD_BYTES);
    }

    /** Logs an access whose shadow is locked. {@link #isRoutine} must rule out each of its special cases. */
    @DontInline
    public void access(int head, Site site, int visit, Shadow shadow, int name, long slot, long value, long old) {
        boolean reads = (head & 0xff) == Records.READ;
        if (!Agent.recording) {
            return;
        }
        announce(head, shadow, slot);
        if (reads && repeats.absorbs(site, visit, shadow, slot, value, thread.progress)) {
            return;
        }
        // A thread's interrupt flag and permit have negative slots.
        if ((head & Flags.VOLATILE) != 0 || slot < 0) {
            endStretch();
        }
        if (!reads) {
            noteWrite(shadow, slot);
        }
        if (site.stacks.covers(visit, shadow, thread)) {
            spendStack(site, visit);
        }
        getReady();
        if (reads && repeats.isLikeLast(site, shadow, slot)) {
            repeats.keep(head, site, shadow, name, slot, value);
        }
        draft(head, site, visit, shadow, name, slot, reads ? 0 : old);
        complete(value);
    }

    /** Whether the access at this site needs nothing but its own record, whatever its value turns out to be. */
    @ForceInline
    public boolean isRoutine(int head, Site site, int visit, Shadow shadow, long slot) {
        return isReady() && (untilLong > 0 || (head & Flags.VOLATILE) == 0)
                && !site.stacks.covers(visit, shadow, thread)
                && !(site.is(Traits.WRITES) ? shadow.isFirstRewrite(slot) : repeats.isLikeLast(site, shadow, slot));
    }

    /**
     * Writes the record of an access whose shadow is locked, all but its value, and gives its address. It counts once
     * it is {@linkplain #complete complete}; if it never is, it has only ordered more than it had to.
     */
    @ForceInline
    public long draft(int head, Site site, int visit, Shadow shadow, int name, long slot, long old) {
        write(head, name, step(site, visit), 0, shadow.id, slot, old);
        if ((head & Flags.VOLATILE) != 0) {
            beginStretch();
        }
        int me = thread.number;
        boolean afterRead = shadow.reader != me & shadow.reader != 0;
        if (shadow.writer != me & shadow.writer != 0) {
            after(shadow.writeStamp);
        }
        if (shadow.owner == me) {
            shadow.lastSite = site.id;
        }
        if ((head & 0xff) == Records.READ) {
            repeats.see(site, shadow, slot);
            if (shadow.reader != Shadow.SHARED) {
                shadow.reader = afterRead ? Shadow.SHARED : me;
            }
        } else {
            repeats.forget();
            stale |= afterRead;
            shadow.writer = me;
            shadow.writeStamp = freshStamp();
            shadow.writes++;
            shadow.loggedWriteProgress = shadow.owner == me ? thread.progress : Long.MAX_VALUE;
            shadow.reader = 0;
        }
        Memory.UNSAFE.putLong(null, cursor + Row.STAMP * WORD, freshStamp());
        return cursor;
    }

    /** Whether a draft was made at this address, and nothing has been logged since. */
    public boolean isDraft(long address) {
        return address == cursor & address != 0 & Agent.recording;
    }

    /** Gives the record at the cursor its value, and its place in the thread's order. */
    @ForceInline
    public void complete(long value) {
        thread.progress = (thread.progress | 0xffff_ffffL) + 1;
        advance(value);
        publish();
    }

    /** Tells the reader ahead which variables of a shared object are not constant. */
    private void noteWrite(Shadow shadow, long slot) {
        if (shadow.isFirstRewrite(slot)) {
            shadow.noteRewrite(slot);
            note(Records.SHARED, 0, 0, shadow.id, 0, slot, NoteFields.REWRITTEN, 0);
        }
    }

    private static long lastEpoch() {
        return Memory.UNSAFE.getLongVolatile(null, Agent.clock + Buffer.LAST_EPOCH * WORD);
    }

    /** Logs the stack, if this is among the first visits. */
    public Log sampleStack(Site site, int visit) {
        if (Agent.recording && site.stacks.coversVisit(visit)) {
            spendStack(site, visit);
        }
        return this;
    }

    @DontInline
    private void spendStack(Site site, int visit) {
        site.stacks.spend(visit);
        addStack(site, visit);
    }

    /** Logs the stack. A new stamp is left to the record that it belongs to. */
    @DontInline
    public void addStack(Site site, int visit) {
        boolean wasStale = stale;
        stale = false;
        add(Records.STACK, site, visit, Native.stack(null));
        stale = wasStale;
    }

    /** Notes, once, that an object is used in this way. */
    public void ask(Shadow shadow, long question) {
        ShadowExtras extras = shadow.extras();
        if ((extras.asked & question) == 0) {
            extras.asked |= (int) question;
            note(Records.ASKED, 0, 0, shadow.id, 0, 0, question, 0);
        }
    }

    /** Logs a note, which has no place in the thread's order. */
    @DontInline
    public void note(int head, long step, long position, long object, int name, long slot, long value, long old) {
        if (Agent.recording) {
            openIfNew();
            put(head, name, step, position, object, slot, value, old);
        }
    }

    /** They keep the thread's stamp: a write that came after them has taken a later one. */
    @DontInline
    void endRepeats() {
        for (Repeats.Read read = repeats.takePending(); read != null; read = repeats.takePending()) {
            thread.progress = (thread.progress | 0xffff_ffffL) + 1;
            long step = (long) read.place << Row.PLACE_SHIFT | read.lastVisit & 0xffff_ffffL;
            put(read.head, read.name, step, stamp, read.object, read.slot, read.value, read.lastProgress);
        }
    }

    public void close() {
        if (thread.stretch != null) {
            thread.stretch.free();
        }
        if (buffer != 0) {
            Native.closeLog(thread.number);
            buffer = 0;
            cursor = 0;
            limit = 0;
        }
    }

    /** Puts a note after all that a thread has done at its log's position. */
    public static long afterAllAccesses(ThreadState thread) {
        return (long) thread.number << NoteFields.THREAD_SHIFT | 1L << NoteFields.THREAD_SHIFT - 1;
    }

    public static long step(Site site, int visit) {
        return (long) site.place << Row.PLACE_SHIFT | visit & 0xffff_ffffL;
    }

    void openIfNew() {
        if (buffer == 0) {
            open();
        }
    }

    @DontInline
    private void open() {
        use(Native.openLog(thread.number));
        boolean wasStale = stale;
        now().add(Records.START, null, 0, 0, Native.text(thread.name()), 0, thread.javaThread.isDaemon() ? 1 : 0, 0);
        stale = wasStale;
    }

    private void use(long address) {
        buffer = address;
        cursor = address + HEADER_BYTES;
        limit = cursor + Memory.UNSAFE.getLong(address + Buffer.ROOM * WORD);
        due = limit - (limit - cursor) / 32;
    }

    /** Packing a buffer takes long, so it is done a little early if that finds the thread with no lock. */
    @ForceInline
    public void flushIfDue() {
        if (cursor > due && thread.locks == 0) {
            flush();
        }
    }

    @DontInline
    private void flush() {
        // If the stack overflows here, nothing more may go to the old buffer.
        limit = 0;
        use(Native.flushLog(thread.number));
    }

    private void put(int head, int name, long step, long when, long object, long slot, long value, long old) {
        makeRoom(RECORD_BYTES);
        write(head, name, step, when, object, slot, old);
        advance(value);
        publish();
    }

    @DontInline
    private void makeRoom(long bytes) {
        while (cursor + bytes > limit) {
            flush();
        }
    }

    /** Writes a record at the cursor, all but its value. */
    @ForceInline
    private void write(int head, int name, long step, long when, long object, long slot, long old) {
        long at = cursor;
        Memory.UNSAFE.putLong(null, at + Row.HEAD * WORD, (long) name << Row.NAME_SHIFT | head);
        Memory.UNSAFE.putLong(null, at + Row.STEP * WORD, step);
        Memory.UNSAFE.putLong(null, at + Row.STAMP * WORD, when);
        Memory.UNSAFE.putLong(null, at + Row.OBJECT * WORD, object);
        Memory.UNSAFE.putLong(null, at + Row.SLOT * WORD, slot);
        Memory.UNSAFE.putLong(null, at + Row.OLD * WORD, old);
    }

    @ForceInline
    private void advance(long value) {
        Memory.UNSAFE.putLong(null, cursor + Row.VALUE * WORD, value);
        cursor += RECORD_BYTES;
    }

    /** Lets the Rust side see all that has been written. */
    private void publish() {
        Memory.UNSAFE.putLongRelease(null, buffer + Buffer.FILL * WORD, cursor - buffer - HEADER_BYTES);
    }
}
