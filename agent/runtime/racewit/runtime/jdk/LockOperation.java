package racewit.runtime.jdk;

import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.LockSlots;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** The locks of {@code java.util.concurrent}. */
final class LockOperation implements Operation {
    /** Tells the lock from the monitor of the same object. */
    static final long SLOT = LockSlots.SYNCHRONIZER;

    private enum Kind { LOCK, TRY, TRY_TIMED, UNLOCK, UNLOCK_BY_STAMP, CONVERT, OPTIMISTIC, PEEK }

    /** {@link Flags#SHARED} or 0. */
    final int mode;

    private final Kind kind;

    private LockOperation(Kind kind, boolean shared) {
        this.kind = kind;
        mode = shared ? Flags.SHARED : 0;
    }

    static Operation of(Model model, Site site) {
        String name = site.name;
        boolean shared = model == Model.READ_LOCK || name.contains("Read") || name.startsWith("read");
        if (name.equals("tryOptimisticRead") || name.equals("validate")) {
            return new LockOperation(Kind.OPTIMISTIC, true);
        } else if (name.equals("isLocked") && !site.is(Traits.LIBRARY)) {
            return new LockOperation(Kind.PEEK, false);
        } else if (name.startsWith("tryConvert")) {
            return new LockOperation(Kind.CONVERT, shared);
        } else if (name.equals("unlock") && model == Model.STAMPED_LOCK) {
            return new LockOperation(Kind.UNLOCK_BY_STAMP, false);
        } else if (Models.startsWithAny(name, "unlock", "tryUnlock")) {
            return new LockOperation(Kind.UNLOCK, shared);
        } else if (Models.startsWithAny(name, "tryLock", "tryReadLock", "tryWriteLock")) {
            return new LockOperation(site.descriptor.startsWith("()") ? Kind.TRY : Kind.TRY_TIMED, shared);
        }
        return Models.startsWithAny(name, "lock", "readLock", "writeLock")
                ? new LockOperation(Kind.LOCK, shared) : null;
    }

    /** A lock is named for its public class, not for the synchroniser inside it. */
    static int nameOf(Object lock) {
        return (lock instanceof StampedLock ? ClassInfo.of(StampedLock.class) : ClassInfo.of(lock.getClass()).host())
                .nameId();
    }

    @Override
    public boolean locate(Call call) {
        call.about(call.target());
        call.name = nameOf(call.base);
        return true;
    }

    @Override
    public void before(Call call) {
        // A failed try must be logged while the lock is still held.
        if (kind != Kind.LOCK && kind != Kind.TRY_TIMED) {
            call.lock();
        }
        if (kind == Kind.UNLOCK) {
            release(call, mode);
        } else if (kind == Kind.UNLOCK_BY_STAMP) {
            release(call, modeOf(call.number));
        }
    }

    @Override
    public void after(Call call, Object result) {
        boolean succeeded = call.result != 0;
        switch (kind) {
            case LOCK:
                acquire(call, mode);
                break;
            case TRY:
            case TRY_TIMED:
                if (succeeded) {
                    acquire(call, mode | Flags.TRY);
                } else {
                    call.shadow.extras().wasBusy = true;
                    call.log(Records.BUSY | mode, SLOT);
                }
                break;
            case CONVERT:
                if (succeeded && StampedLock.isLockStamp(call.number)) {
                    release(call, modeOf(call.number));
                }
                if (StampedLock.isLockStamp(call.result)) {
                    acquire(call, modeOf(call.result) | Flags.TRY);
                }
                break;
            case PEEK:
                if (!succeeded) {
                    call.log(Records.ACQUIRE | Flags.TRY, SLOT);
                    call.log(Records.RELEASE, SLOT);
                } else if (call.shadow.locker != call.thread.number) {
                    call.log(Records.BUSY, SLOT);
                }
                call.shadow.extras().wasBusy = true;
                break;
            case OPTIMISTIC:
                // Its answer depends on every write section that has ended.
                call.log(Records.OBSERVE, Channels.ADDITIONS);
                call.log(succeeded ? Records.ACQUIRE | Flags.SHARED | Flags.TRY : Records.MARK, SLOT);
                call.log(succeeded ? Records.RELEASE | Flags.SHARED : Records.MARK, SLOT);
                call.shadow.extras().asked = 1;
                break;
            default:
                break;
        }
        call.unblocked();
    }

    private static int modeOf(long stamp) {
        return StampedLock.isReadLockStamp(stamp) ? Flags.SHARED : 0;
    }

    /**
     * Whether its sections need stamps only as {@link Monitors}' do, which keeps most whole in the merged order. A
     * failed try must lie within the section that it met, so from then on each record takes a new stamp.
     */
    private static boolean isLikeMonitor(Call call) {
        ShadowExtras extras = call.shadow.extrasIfAny();
        return call.receiver instanceof ReentrantLock && (extras == null || !extras.wasBusy);
    }

    private static void acquire(Call call, int flags) {
        call.thread.log.after(isLikeMonitor(call) ? call.shadow.releaseStamp() : Long.MAX_VALUE);
        call.thread.locks++;
        call.shadow.lockedBy(call.thread);
        call.logInPlace(Records.ACQUIRE | flags | Console.blindness(call.site, call.base), SLOT, 0, 0);
    }

    private static void release(Call call, int flags) {
        call.thread.locks--;
        if (isLikeMonitor(call)) {
            call.logInPlace(Records.RELEASE, SLOT, 0, 0);
            call.shadow.releasedBy(call.thread, call.thread.log.stamp());
            return;
        }
        if (flags == Flags.SHARED && call.shadow.locker == call.thread.number) {
            call.shadow.locker = 0;
        }
        boolean stamped = call.base instanceof StampedLock;
        if (stamped && flags == 0 && call.shadow.extrasIfAny() != null) {
            call.log(Records.PUBLISH, Channels.ADDITIONS);
        }
        // On a release, the flag says that it need not be the holder who unlocks.
        call.log(Records.RELEASE | flags | (stamped ? Flags.TRY : 0), SLOT);
    }
}
