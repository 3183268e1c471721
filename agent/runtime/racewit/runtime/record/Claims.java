package racewit.runtime.record;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Claim;
import racewit.runtime.state.Shadow;
import racewit.runtime.vm.Entry;
import racewit.runtime.vm.Memory;

/**
 * Keeps conflicting accesses in their order, though a {@link Stretch} makes its own with no lock and no stamp. It
 * claims each part of an object first. Whoever conflicts with the claim ends that stretch, and takes a later stamp.
 *
 * <p>A part is a field, a JDK object's contents, or a range of an array.
 */
final class Claims {
    /** The slot that stands for a JDK object's contents. No field has it. */
    static final long CONTENTS = 0;

    private static final int FIELD_SHIFT = 2;
    /** An array has at most two to this many parts. */
    private static final int PART_BITS = 12;
    private static final int FIRST_REST = 64;
    private static final int LONGEST_REST = 1 << 20;
    /** Each claim takes this part off the next rest. */
    private static final int RECOVERY = 16;

    private Claims() {
    }

    /** Whether the part with this slot is to be logged access by access for now. This counts as one of those. */
    static boolean rests(Shadow shadow, long slot) {
        Claim claim = peek(shadow, slot);
        return claim != null && claim.rest > 0 && claim.rest-- > 0;
    }

    /** Claims the parts from one slot up to another. The length is that of an array, or 0. */
    @DontInline
    static void take(LoggedThread thread, long stretch, Shadow shadow, int length, long from, long to, boolean writes) {
        shadow.lock(thread);
        try {
            makeRoom(shadow, length, to);
            Claim[] claims = shadow.claims;
            for (int part = (int) (from >>> shadow.claimShift); part <= to >>> shadow.claimShift; part++) {
                claims[part] = claims[part] == null ? new Claim() : claims[part];
                clear(thread, shadow, claims[part], writes);
                add(thread.number, stretch, claims[part], writes);
            }
            if (writes) {
                Rereads.clear(thread, shadow, from);
            }
            thread.log.follow(shadow, writes);
        } finally {
            shadow.unlock(thread);
        }
    }

    /** Comes before an access that is logged by itself, with the shadow locked. */
    @DontInline
    static void clear(LoggedThread thread, Shadow shadow, long slot, boolean writes) {
        Claim claim = peek(shadow, slot);
        if (claim != null) {
            clear(thread, shadow, claim, writes);
        }
    }

    private static Claim peek(Shadow shadow, long slot) {
        Claim[] claims = shadow.claims;
        long part = slot >> shadow.claimShift;
        return claims != null && part >= 0 && part < claims.length ? claims[(int) part] : null;
    }

    private static void makeRoom(Shadow shadow, int length, long slot) {
        if (shadow.claims == null) {
            int bits = Integer.SIZE - Integer.numberOfLeadingZeros(length);
            shadow.claimShift = (byte) (length == 0 ? FIELD_SHIFT : Math.max(Entry.BLOCK_BITS, bits - PART_BITS));
        }
        int needed = (int) (Math.max(slot, length - 1) >>> shadow.claimShift) + 1;
        if (shadow.claims == null || shadow.claims.length < needed) {
            shadow.claims = shadow.claims == null ? new Claim[needed] : Arrays.copyOf(shadow.claims, needed);
        }
    }

    private static void add(int thread, long stretch, Claim claim, boolean writes) {
        if (writes) {
            claim.writer = thread;
            claim.writing = stretch;
        } else if (stretch >= claim.reading) {
            claim.othersReading = claim.reader == thread ? claim.othersReading : claim.reading;
            claim.reader = thread;
            claim.reading = stretch;
        } else {
            claim.othersReading = Math.max(claim.othersReading, stretch);
        }
        claim.lastRest -= claim.lastRest / RECOVERY;
    }

    /** Does away with the claims of other threads that an access conflicts with. */
    @DontInline
    private static void clear(LoggedThread thread, Shadow shadow, Claim claim, boolean writes) {
        boolean haveMet = false;
        if (claim.writer != 0 && claim.writer != thread.number) {
            haveMet = OpenStretches.end(thread, claim.writing);
            shadow.writer = Shadow.SHARED;
            shadow.writeStamp = Memory.UNSAFE.getLongVolatile(null, Agent.clock);
            shadow.writes++;
            Memory.UNSAFE.storeFence();
            claim.writer = 0;
        }
        if (writes && (claim.othersReading != 0 || claim.reader != 0 && claim.reader != thread.number)) {
            haveMet |= claim.reader != thread.number && OpenStretches.end(thread, claim.reading);
            haveMet |= claim.othersReading != 0 && OpenStretches.endUpTo(thread, claim.othersReading);
            thread.log.now();
            // This thread may be among them, and go on reading.
            long own = thread.stretch == null ? 0 : thread.stretch.number;
            boolean mayRead = own != 0 && (own == claim.reading || own <= claim.othersReading);
            claim.reading = mayRead ? own : 0;
            claim.reader = mayRead ? thread.number : 0;
            claim.othersReading = 0;
        }
        if (haveMet) {
            claim.lastRest = Math.min(LONGEST_REST, Math.max(FIRST_REST, 4 * claim.lastRest));
            claim.rest = claim.lastRest;
        }
    }
}
