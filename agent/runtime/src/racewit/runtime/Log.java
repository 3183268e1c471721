package racewit.runtime;

import jdk.internal.vm.annotation.Contended;
import jdk.internal.vm.annotation.DontInline;

/** One thread's records, in a native buffer that the Rust side reads up to its published fill at any time. */
@Contended
final class Log {
    /** What a write replaced, where that is not known. It must equal nothing that is read. */
    static final long UNKNOWN = Long.MIN_VALUE;
    private static final long HEADER_BYTES = 16;
    private static final long RECORD_BYTES = 56;
    private static final long CACHE_LINE = 128;

    private final Actor actor;
    private final Repeats repeats = new Repeats();
    private long buffer;
    private long cursor;
    private long limit;
    private long stamp;
    /** Whether the next record needs a new stamp, whatever it is about. */
    private boolean stale;

    Log(Actor actor) {
        this.actor = actor;
    }

    /** How many records it has, notes aside. */
    int position() {
        return (int) (actor.progress >>> 32);
    }

    /** Takes a stamp that is later than every record so far. */
    Log now() {
        stale = true;
        return this;
    }

    /** Takes a stamp later than this one. All threads write to the counter, so one that is late enough is kept. */
    void after(long other) {
        stale |= stamp <= Math.max(other, lastEpoch());
    }

    /** That of its last record. */
    long stamp() {
        return stamp;
    }

    /** Logs a record that is about no object. */
    void add(int head, Site site, int visit, long value) {
        add(head, site, visit, 0, 0, 0, value, 0);
    }

    /** Logs a record on a synchroniser. */
    @DontInline
    void add(int head, Site site, int visit, Shadow shadow, int name, long slot, long value) {
        shadow.touch(actor, null);
        add(head, site, visit, shadow.id, name, slot, value, 0);
    }

    /** Logs a record. Its head is its kind and flags. */
    void add(int head, Site site, int visit, long object, int name, long slot, long value, long old) {
        if (!Agent.recording) {
            return;
        }
        if (buffer == 0) {
            open();
        }
        if (repeats.hasPending()) {
            endRepeats();
        }
        if ((head & 0xff) != Records.READ && head != Records.STACK) {
            repeats.forget();
        }
        if (stale) {
            stale = false;
            stamp = Memory.UNSAFE.getAndAddLong(null, Agent.clock, 1) + 1;
        }
        actor.progress = (actor.progress | 0xffff_ffffL) + 1;
        put(head, name, site == null ? 0 : step(site, visit), stamp, object, slot, value, old);
    }

    /** Logs an access whose shadow is locked. */
    @DontInline
    void access(int head, Site site, int visit, Shadow shadow, int name, long slot, long value, long old) {
        boolean reads = (head & 0xff) == Records.READ;
        if (reads && repeats.absorbs(site, visit, shadow, slot, value, actor.progress)) {
            return;
        }
        int me = actor.number;
        boolean afterWrite = shadow.writer != me && shadow.writer != 0;
        boolean afterRead = shadow.reader != me && shadow.reader != 0;
        stale |= afterRead && !reads;
        if (afterWrite) {
            after(shadow.writeStamp);
        }
        if (!reads && shadow.rewrites(slot)) {
            note(Records.SHARED_NOTE, 0, 0, shadow.id, 0, slot, 1, 0);
        }
        sampleStack(site, visit, shadow.isContended(actor));
        if (shadow.owner == me) {
            shadow.lastSite = site.id;
        }
        add(head, site, visit, shadow.id, name, slot, value, reads ? 0 : old);
        if (reads) {
            if (shadow.reader != Shadow.SHARED) {
                shadow.reader = afterRead ? Shadow.SHARED : me;
            }
            repeats.add(head, site, shadow, name, slot, value);
        } else {
            shadow.writer = me;
            shadow.writeStamp = stamp;
            shadow.writes++;
            shadow.reader = 0;
        }
    }

    private static long lastEpoch() {
        return Memory.UNSAFE.getLongVolatile(null, Agent.clock + CACHE_LINE);
    }

    /** Logs the stack, if the site wants one now. */
    Log sampleStack(Site site, int visit, boolean contended) {
        if (Agent.recording && site.wantsStack(visit, contended)) {
            addStack(site, visit);
        }
        return this;
    }

    /** Logs the stack. A new stamp is left to the record that it belongs to. */
    @DontInline
    void addStack(Site site, int visit) {
        boolean wasStale = stale;
        stale = false;
        add(Records.STACK, site, visit, Native.stack(null));
        stale = wasStale;
    }

    /** Logs a note, which has no place in the thread's order. */
    void note(int head, long step, long position, long object, int name, long slot, long value, long old) {
        if (Agent.recording) {
            if (buffer == 0) {
                open();
            }
            put(head, name, step, position, object, slot, value, old);
        }
    }

    /** They keep the thread's stamp: a write that came after them has taken a later one. */
    @DontInline
    private void endRepeats() {
        for (Repeats.Read read = repeats.takePending(); read != null; read = repeats.takePending()) {
            actor.progress = (actor.progress | 0xffff_ffffL) + 1;
            long step = (long) read.place << 32 | read.lastVisit & 0xffff_ffffL;
            put(read.head, read.name, step, stamp, read.object, read.slot, read.value, read.lastProgress);
        }
    }

    void close() {
        if (buffer != 0) {
            Native.closeLog(actor.number);
            buffer = 0;
        }
    }

    static long step(Site site, int visit) {
        return (long) site.place << 32 | visit & 0xffff_ffffL;
    }

    @DontInline
    private void open() {
        use(Native.openLog(actor.number));
        boolean wasStale = stale;
        now().add(Records.START, null, 0, 0, Native.name(actor.name()), 0, actor.thread.isDaemon() ? 1 : 0, 0);
        stale = wasStale;
    }

    private void use(long address) {
        buffer = address;
        cursor = address + HEADER_BYTES;
        limit = cursor + Memory.UNSAFE.getLong(address + 8);
    }

    private void put(int head, int name, long step, long when, long object, long slot, long value, long old) {
        if (cursor + RECORD_BYTES > limit) {
            use(Native.flushLog(actor.number));
        }
        long at = cursor;
        Memory.UNSAFE.putLong(null, at, (long) name << 32 | head);
        Memory.UNSAFE.putLong(null, at + 8, step);
        Memory.UNSAFE.putLong(null, at + 16, when);
        Memory.UNSAFE.putLong(null, at + 24, object);
        Memory.UNSAFE.putLong(null, at + 32, slot);
        Memory.UNSAFE.putLong(null, at + 40, value);
        Memory.UNSAFE.putLong(null, at + 48, old);
        cursor = at + RECORD_BYTES;
        Memory.UNSAFE.putLongRelease(null, buffer, cursor - buffer - HEADER_BYTES);
    }
}
