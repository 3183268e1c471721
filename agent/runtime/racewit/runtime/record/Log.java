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
    /** A block of so many values fits in a buffer of the largest size. */
    static final int MAX_BLOCK_VALUES = 2 * Buffer.MOST_RECORDS;
    private static final long WORD = Long.BYTES;
    private static final long HEADER_BYTES = Buffer.HEADER_WORDS * WORD;
    private static final long RECORD_BYTES = Row.WORDS * WORD;

    private final ThreadState thread;
    private final Repeats repeats = new Repeats();
    private long buffer;
    private long cursor;
    private long limit;
    /** Where the buffer is nearly full. */
    private long due;
    private long stamp;
    /** Whether the next record needs a new stamp, whatever it is about. */
    private boolean stale;

    Log(ThreadState thread) {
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
        getReady();
        if (head != Records.STACK) {
            repeats.forget();
        }
        write(head, name, site == null ? 0 : step(site, visit), freshStamp(), object, slot, old);
        complete(value);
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
        if (buffer == 0) {
            open();
        }
        endRepeats();
        makeRoom(RECORD_BYTES);
    }

    /** Logs an access whose shadow is locked. {@link #isRoutine} must rule out each of its special cases. */
    @DontInline
    public void access(int head, Site site, int visit, Shadow shadow, int name, long slot, long value, long old) {
        boolean reads = (head & 0xff) == Records.READ;
        if (!Agent.recording || reads && repeats.absorbs(site, visit, shadow, slot, value, thread.progress)) {
            return;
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
    public boolean isRoutine(Site site, int visit, Shadow shadow, long slot) {
        return isReady() && !site.stacks.covers(visit, shadow, thread)
                && !(site.is(Traits.WRITES) ? shadow.isFirstRewrite(slot) : repeats.isLikeLast(site, shadow, slot));
    }

    /**
     * Writes the record of an access whose shadow is locked, all but its value, and gives its address. It counts once
     * it is {@linkplain #complete complete}; if it never is, it has only ordered more than it had to.
     */
    @ForceInline
    public long draft(int head, Site site, int visit, Shadow shadow, int name, long slot, long old) {
        write(head, name, step(site, visit), 0, shadow.id, slot, old);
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
    void noteWrite(Shadow shadow, long slot) {
        if (shadow.isFirstRewrite(slot)) {
            shadow.noteRewrite(slot);
            note(Records.SHARED, 0, 0, shadow.id, 0, slot, NoteFields.REWRITTEN, 0);
        }
    }

    /**
     * Begins a block of so many trips of an {@link ArrayLoop}. Each access is added, and then the block is published.
     * It keeps the stamp of the trip before it.
     */
    void beginBlock(int accesses, int trips) {
        prepare();
        repeats.forget();
        makeRoom(RECORD_BYTES + accesses * (RECORD_BYTES + valueBytes(trips)));
        write(Records.ARRAY_LOOP, 0, 0, stamp, 0, trips, 0);
        advance(accesses);
        thread.progress = (long) (thread.position() + accesses * trips) << 32;
    }

    /** Takes the visit and the element of the block's first trip. */
    @DontInline
    void addToBlock(LoopAccess access, int visit, int index, int trips) {
        write(access.head, access.type.nameId(), step(access.site, visit), stamp, access.shadow.id, index,
                access.writes ? UNKNOWN : 0);
        advance(access.stride);
        access.type.copyElements(access.array, index, access.stride, trips, cursor);
        cursor += valueBytes(trips);
    }

    /** Values are padded to whole records. */
    private static long valueBytes(int count) {
        return (count * (long) Long.BYTES + RECORD_BYTES - 1) / RECORD_BYTES * RECORD_BYTES;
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
            if (buffer == 0) {
                open();
            }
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
    void publish() {
        Memory.UNSAFE.putLongRelease(null, buffer + Buffer.FILL * WORD, cursor - buffer - HEADER_BYTES);
    }
}
