package racewit.runtime.hooks.symbolic;

import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import racewit.runtime.hooks.JdkHooks;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Shadows;
import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/** Random numbers and clock readings. Each is an input of its own, named by its place, its visit and its thread. */
final class RandomInputs {
    /** A thread's later values at a place are left as they come. */
    private static final int MAX_VISITS = 64;
    /** The generators whose seeds the program has not fixed, by their shadows' ids. */
    private static final Set<Long> UNSEEDED = new HashSet<>();
    private static final Clock MILLIS = new Clock(1L << 42);
    private static final Clock NANOS = new Clock(1L << 62);

    private RandomInputs() {
    }

    static synchronized void seed(Object generator, boolean isFree) {
        JdkHooks.hide();
        if (isFree) {
            UNSEEDED.add(Shadows.of(generator).id);
        } else {
            UNSEEDED.remove(Shadows.of(generator).id);
        }
        JdkHooks.show();
    }

    /** The generator is null for {@code Math.random}. */
    static long random(Object generator, long bits, long origin, long bound, String place, char sort) {
        SymbolicThread symbolic = SymbolicThread.visible();
        // The bits of negative numbers of these two types are not in the numbers' order.
        if (symbolic == null || (sort == 'F' || sort == 'D') && origin < 0) {
            return bits;
        }
        symbolic.thread.hide();
        try {
            String input = isUnseeded(generator) ? name(symbolic, InputSources.RANDOM, place) : null;
            if (input == null) {
                return bits;
            }
            long value = InputChoices.chosen(input, sort, bits, origin, bound - 1);
            symbolic.input = InputChoices.note(input, sort, value, origin, bound - 1, null, "", false);
            return value;
        } finally {
            symbolic.thread.show();
        }
    }

    static long clock(long real, String place, boolean isNanos) {
        SymbolicThread symbolic = SymbolicThread.visible();
        Clock clock = isNanos ? NANOS : MILLIS;
        if (symbolic == null) {
            return real + clock.offset;
        }
        Scheduling.get().awaitTurn();
        symbolic.thread.hide();
        try {
            return clock.read(symbolic, name(symbolic, InputSources.CLOCK, place), real);
        } finally {
            symbolic.thread.show();
        }
    }

    private static synchronized boolean isUnseeded(Object generator) {
        return generator == null || generator instanceof ThreadLocalRandom || generator.getClass() == SecureRandom.class
                || UNSEEDED.contains(Shadows.of(generator).id);
    }

    /** Counts a draw, and gives its name unless it is one too many. */
    private static String name(SymbolicThread symbolic, String source, String place) {
        symbolic.draws = symbolic.draws == null ? new HashMap<>() : symbolic.draws;
        int[] visits = symbolic.draws.get(place);
        if (visits == null) {
            visits = new int[1];
            symbolic.draws.put(place, visits);
        }
        if (visits[0] > MAX_VISITS) {
            return null;
        }
        if (++visits[0] > MAX_VISITS) {
            ExploreNative.lose("only the first " + MAX_VISITS + " values of a thread's " + place + " were inputs");
            return null;
        }
        // A class is initialised by whichever thread comes first.
        String javaThread = place.endsWith("<clinit>") ? "" : " on " + symbolic.name;
        return source + place + " #" + visits[0] + javaThread;
    }

    /** A clock that never goes back, and runs on from the last reading that was chosen. */
    private static final class Clock {
        volatile long offset;

        private final long limit;
        private long last = Long.MIN_VALUE;
        private Term lastTerm;

        Clock(long limit) {
            this.limit = limit;
        }

        synchronized long read(SymbolicThread symbolic, String input, long real) {
            long unchosen = real + offset;
            long value = input == null ? unchosen : InputChoices.chosen(input, 'J', unchosen, 0, limit);
            offset += value - unchosen;
            last = Math.max(last, value);
            if (input != null && last >= 0 && last <= limit) {
                lastTerm = InputChoices.note(input, 'J', last, 0, limit, lastTerm, "", false);
                symbolic.input = lastTerm;
            }
            return last;
        }
    }
}
