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
final class Draws {
    /** A thread's later values at a place are left as they come. */
    private static final int MAX_VISITS = 64;
    /** The generators whose seeds the program has not fixed, by their shadows' ids. */
    private static final Set<Long> UNSEEDED = new HashSet<>();
    private static final Clock MILLIS = new Clock(1L << 42);
    private static final Clock NANOS = new Clock(1L << 62);

    private Draws() {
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
        Member member = Member.visible();
        // The bits of negative numbers of these two types are not in the numbers' order.
        if (member == null || (sort == 'F' || sort == 'D') && origin < 0) {
            return bits;
        }
        member.actor.hide();
        try {
            String input = isUnseeded(generator) ? name(member, InputSources.RANDOM, place) : null;
            if (input == null) {
                return bits;
            }
            long value = Origins.chosen(input, sort, bits, origin, bound - 1);
            member.input = Origins.note(input, sort, value, origin, bound - 1, null, "", false);
            return value;
        } finally {
            member.actor.show();
        }
    }

    static long clock(long real, String place, boolean isNanos) {
        Member member = Member.visible();
        Clock clock = isNanos ? NANOS : MILLIS;
        if (member == null) {
            return real + clock.offset;
        }
        Scheduling.get().awaitTurn();
        member.actor.hide();
        try {
            return clock.read(member, name(member, InputSources.CLOCK, place), real);
        } finally {
            member.actor.show();
        }
    }

    private static synchronized boolean isUnseeded(Object generator) {
        return generator == null || generator instanceof ThreadLocalRandom || generator.getClass() == SecureRandom.class
                || UNSEEDED.contains(Shadows.of(generator).id);
    }

    /** Counts a draw, and gives its name unless it is one too many. */
    private static String name(Member member, String source, String place) {
        member.draws = member.draws == null ? new HashMap<>() : member.draws;
        int[] visits = member.draws.get(place);
        if (visits == null) {
            visits = new int[1];
            member.draws.put(place, visits);
        }
        if (visits[0] > MAX_VISITS) {
            return null;
        }
        if (++visits[0] > MAX_VISITS) {
            ExploreNative.lose("only the first " + MAX_VISITS + " values of a thread's " + place + " were inputs");
            return null;
        }
        // A class is initialised by whichever thread comes first.
        String thread = place.endsWith("<clinit>") ? "" : " on " + member.name;
        return source + place + " #" + visits[0] + thread;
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

        synchronized long read(Member member, String input, long real) {
            long unchosen = real + offset;
            long value = input == null ? unchosen : Origins.chosen(input, 'J', unchosen, 0, limit);
            offset += value - unchosen;
            last = Math.max(last, value);
            if (input != null && last >= 0 && last <= limit) {
                lastTerm = Origins.note(input, 'J', last, 0, limit, lastTerm, "", false);
                member.input = lastTerm;
            }
            return last;
        }
    }
}
