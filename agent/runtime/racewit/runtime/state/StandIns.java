package racewit.runtime.state;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;

/**
 * A stripe of the table of {@link StandIn}s. Readers take no lock; one that misses looks again under the lock.
 *
 * <p>Most objects die young, and the collector must not pay much for them. So the stand-ins lie in the order in which
 * they came, the index has only numbers, and the dead go soon after a collection. A queue would give the JVM's
 * reference handler work for each.
 */
public final class StandIns {
    private static final int STRIPE_BITS = 5;
    private static final StandIns[] STRIPES = new StandIns[1 << STRIPE_BITS];
    private static final int LEAST = 128;

    static {
        for (int i = 0; i < STRIPES.length; i++) {
            STRIPES[i] = new StandIns();
        }
    }

    private volatile Table table = new Table(new StandIn[LEAST], 0);
    /** How many the last sweep left, and an object that the next collection takes. */
    private int survivors;
    private WeakReference<Object> sentinel = new WeakReference<>(new Object());

    private StandIns() {
    }

    @DontInline
    public static StandIn of(Object object) {
        int hash = System.identityHashCode(object);
        StandIns stripe = STRIPES[hash & STRIPES.length - 1];
        StandIn known = stripe.table.find(object, hash);
        return known != null ? known : stripe.add(object, hash);
    }

    /** Null if it has none. */
    @ForceInline
    static StandIn peek(Object object) {
        int hash = System.identityHashCode(object);
        return STRIPES[hash & STRIPES.length - 1].table.find(object, hash);
    }

    @DontInline
    private synchronized StandIn add(Object object, int hash) {
        StandIn standIn = table.find(object, hash);
        if (standIn == null) {
            int size = table.size;
            boolean isDue = size % LEAST == 0 && size > survivors + survivors / 2 && sentinel.refersTo(null);
            if (isDue || size == table.all.length) {
                sweep();
            }
            standIn = new StandIn(object, hash);
            table.add(standIn);
        }
        return standIn;
    }

    /** It keeps room for as many as came since the last sweep, since as many will come before the next. */
    @DontInline
    private void sweep() {
        Table old = table;
        StandIn[] living = new StandIn[old.size];
        int count = 0;
        for (int i = 0; i < old.size; i++) {
            if (!old.all[i].refersTo(null)) {
                living[count++] = old.all[i];
            }
        }
        int room = Math.max(LEAST, Integer.highestOneBit(Math.max(2 * count, old.size) - 1) << 1);
        table = new Table(Arrays.copyOf(living, room), count);
        survivors = count;
        sentinel = new WeakReference<>(new Object());
    }

    private static final class Table {
        final StandIn[] all;
        int size;

        /** At most half full. A slot has a stand-in's position plus one, below the high bits of its hash. */
        private final int[] index;

        Table(StandIn[] all, int count) {
            this.all = all;
            index = new int[2 * all.length];
            while (size < count) {
                add(all[size]);
            }
        }

        @ForceInline
        StandIn find(Object object, int hash) {
            int mask = index.length - 1;
            for (int slot = hash >>> STRIPE_BITS; ; slot++) {
                int word = index[slot & mask];
                if (word == 0) {
                    return null;
                }
                StandIn candidate = ((word ^ hash) & ~mask) == 0 ? all[(word & mask) - 1] : null;
                if (candidate != null && candidate.get() == object) {
                    return candidate;
                }
            }
        }

        void add(StandIn standIn) {
            int mask = index.length - 1;
            int slot = standIn.hash >>> STRIPE_BITS;
            while (index[slot & mask] != 0) {
                slot++;
            }
            Memory.UNSAFE.storeFence();
            all[size++] = standIn;
            index[slot & mask] = standIn.hash & ~mask | size;
        }
    }
}
