package racewit.runtime.record;

import racewit.runtime.state.Agent;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;

/** The stretches whose footprints have yet to be logged. A stretch's number is a new stamp, above its seat here. */
public final class OpenStretches {
    private static final int SEAT_BITS = 8;
    private static final Stretch[] SEATS = new Stretch[1 << SEAT_BITS];

    private OpenStretches() {
    }

    /** Gives the stretch a number, unless too many are open. */
    static synchronized boolean add(Stretch stretch) {
        for (int seat = 0; seat < SEATS.length; seat++) {
            if (SEATS[seat] == null) {
                stretch.number = Memory.UNSAFE.getAndAddLong(null, Agent.clock, 1) + 1 << SEAT_BITS | seat;
                SEATS[seat] = stretch;
                return true;
            }
        }
        return false;
    }

    static synchronized void remove(long number) {
        SEATS[seatOf(number)] = null;
    }

    static long stampOf(long number) {
        return number >>> SEAT_BITS;
    }

    /** Ends the stretch of this number. Gives whether it was open. */
    static boolean end(ThreadState thread, long number) {
        Stretch stretch = SEATS[seatOf(number)];
        return stretch != null && stretch.number == number && stretch.close(thread, number);
    }

    /** Ends those of other threads up to this number. Gives whether there were any. */
    static boolean endUpTo(ThreadState thread, long last) {
        boolean hasEnded = false;
        for (Stretch stretch : SEATS) {
            if (stretch != null && stretch.thread != thread) {
                long number = stretch.number;
                hasEnded |= number <= last && stretch.close(thread, number);
            }
        }
        return hasEnded;
    }

    /** Comes before the trace is read, so that it has all that the threads have done so far. */
    public static void endAll() {
        Rereads.endAll(null);
        endUpTo(null, Long.MAX_VALUE);
    }

    private static int seatOf(long number) {
        return (int) number & SEATS.length - 1;
    }
}
