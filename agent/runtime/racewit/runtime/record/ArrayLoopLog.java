package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Shadow;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;

/** Logs an {@link ArrayLoop} over shared arrays, once it has run and while they are still locked. */
final class ArrayLoopLog {
    private final LoggedThread thread;
    private final IdentityList<LoopAccess> accesses;
    private int count;

    ArrayLoopLog(LoggedThread thread, IdentityList<LoopAccess> accesses) {
        this.thread = thread;
        this.accesses = accesses;
    }

    /** The first trip and the last keep the shadows up to date, so that those between can be logged in blocks. */
    @ForceInline
    void add(int accessCount, int trips) {
        count = accessCount;
        logTrip(trips - 1);
        int shared = countShared();
        for (int left = trips - 2; left > 0 && Agent.recording;) {
            left -= shared == 0 ? logTrip(left) : logBlock(left, shared);
        }
        logTrip(0);
    }

    /** How many accesses are on shared arrays; 0 if one of them stays on one element, since its repeats are dropped. */
    @ForceInline
    private int countShared() {
        int shared = 0;
        for (int i = 0; i < count; i++) {
            LoopAccess access = accesses.get(i);
            access.isShared = access.shadow.owner != thread.number;
            if (access.isShared && access.stride == 0) {
                return 0;
            }
            shared += access.isShared ? 1 : 0;
        }
        return shared;
    }

    /** Logs the trip after which so many are left, and gives 1. */
    @DontInline
    private int logTrip(int left) {
        for (int i = 0; i < count; i++) {
            LoopAccess access = accesses.get(i);
            int visit = thread.visit(access.site);
            int index = access.index(left);
            if (access.shadow.owner == thread.number) {
                Ownership.remember(thread, access.site, visit, access.shadow, index, access.writes);
            } else {
                long value = access.type.readElement(access.array, index);
                thread.log.access(access.head, access.site, visit, access.shadow, access.type.nameId(), index, value,
                        Log.UNKNOWN);
            }
        }
        return 1;
    }

    /** Logs that trip and some that follow it, and gives how many in all. */
    @DontInline
    private int logBlock(int left, int shared) {
        int length = Math.min(left, Log.MAX_BLOCK_VALUES / shared);
        for (int i = 0; i < count; i++) {
            if (accesses.get(i).isShared) {
                addNotes(accesses.get(i), left, length);
            }
        }
        thread.log.beginBlock(shared, length);
        for (int i = 0; i < count; i++) {
            LoopAccess access = accesses.get(i);
            int visit = thread.visit(access.site, length) - length + 1;
            if (access.isShared) {
                thread.log.addToBlock(access, visit, access.index(left), length);
            }
        }
        thread.log.publish();
        return length;
    }

    private void addNotes(LoopAccess access, int left, int length) {
        Shadow shadow = access.shadow;
        if (!shadow.extras().isLoopNoted) {
            shadow.extras().isLoopNoted = true;
            thread.log.note(Records.SHARED, 0, 0, shadow.id, 0, 0, NoteFields.LOOPED, 0);
        }
        for (int trip = 0; access.writes && trip < length && !shadow.isAllRewritten(); trip++) {
            thread.log.noteWrite(shadow, access.index(left - trip));
        }
    }
}
