package racewit.runtime.state;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;

/**
 * Finds an object's shadow: in the field that the agent added to its class, or else in a weak table.
 *
 * <p>A second field, the <em>mark</em>, has all that the fast paths need. It is minus the object's {@link Card} while one
 * thread owns it, and its id once it is shared. An object that only its owner's hot code has touched has no shadow, and
 * holds its card's token in place of one.
 */
public final class Shadows {
    /** The mark of a shared object whose id does not fit. */
    public static final int NO_ID = Integer.MAX_VALUE;

    private static final int STRIPE_BITS = 4;
    private static final Stripe[] STRIPES = new Stripe[1 << STRIPE_BITS];

    static {
        for (int i = 0; i < STRIPES.length; i++) {
            STRIPES[i] = new Stripe();
        }
    }

    private Shadows() {
    }

    public static Shadow of(Object object) {
        return of(object, ClassInfo.of(object.getClass()));
    }

    public static Shadow of(Object object, ClassInfo info) {
        if (info.shadowOffset > 0) {
            return inField(object, info.shadowOffset);
        }
        return object instanceof Class ? ClassInfo.of((Class<?>) object).statics() : entry(object).shadow;
    }

    public static Shadow inField(Object object, long offset) {
        Shadow known = peek(object, offset);
        return known != null ? known : putInField(object, offset);
    }

    /** Null if the object has none in this field yet. */
    public static Shadow peek(Object object, long offset) {
        Object held = Memory.UNSAFE.getReference(object, offset);
        return held instanceof Shadow known && known.object == object ? known : null;
    }

    @DontInline
    private static Shadow putInField(Object object, long offset) {
        while (true) {
            Object known = Memory.UNSAFE.getReferenceAcquire(object, offset);
            if (known instanceof Shadow shadow && shadow.object == object) {
                return shadow;
            }
            Shadow fresh = new Shadow(object);
            int mark = Memory.UNSAFE.getIntAcquire(object, ClassInfo.of(object.getClass()).markOffset);
            if (mark < 0) {
                fresh.owner = Card.owner(-mark);
                fresh.card = -mark;
                fresh.cardToken = known;
            }
            if (Memory.UNSAFE.compareAndSetReference(object, offset, known, fresh)) {
                return fresh;
            }
        }
    }

    static void markAsShared(Shadow shadow) {
        ClassInfo info = shadow.object == null ? null : ClassInfo.of(shadow.object.getClass());
        if (info != null && info.usesMark) {
            Memory.UNSAFE.putIntRelease(shadow.object, info.markOffset, (int) Math.min(shadow.id, NO_ID));
        }
    }

    /** The id of an object that has the agent's fields. */
    static long idOf(Object object, ClassInfo info) {
        int mark = Memory.UNSAFE.getInt(object, info.markOffset);
        return mark > 0 && mark != NO_ID ? mark : inField(object, info.shadowOffset).id;
    }

    @DontInline
    static Entry entry(Object object) {
        int hash = System.identityHashCode(object);
        Stripe stripe = STRIPES[hash & STRIPES.length - 1];
        Entry known = stripe.find(object, hash);
        return known != null ? known : stripe.add(object, hash);
    }

    /** Null if the object is not in the table. */
    @ForceInline
    static Entry find(Object object) {
        int hash = System.identityHashCode(object);
        return STRIPES[hash & STRIPES.length - 1].find(object, hash);
    }

    /** An object's place in the table. */
    public static final class Entry extends WeakReference<Object> {
        public final Shadow shadow = new Shadow(null);
        private final int hash;
        private Entry next;

        private Entry(Object object, int hash) {
            super(object);
            this.hash = hash;
        }
    }

    /**
     * Readers take no lock; one that misses looks again under the lock. Dead entries go when the stripe fills up,
     * since a {@link ReferenceQueue} would give the JVM's reference handler work for each.
     */
    private static final class Stripe {
        private static final int LEAST = 256;
        private volatile Entry[] buckets = new Entry[LEAST];
        private int size;

        Entry find(Object object, int hash) {
            Entry[] table = buckets;
            Entry entry = table[hash >>> STRIPE_BITS & table.length - 1];
            while (entry != null && !(entry.hash == hash && entry.get() == object)) {
                entry = entry.next;
            }
            return entry;
        }

        @DontInline
        synchronized Entry add(Object object, int hash) {
            Entry entry = find(object, hash);
            if (entry == null) {
                if (size >= buckets.length) {
                    sweep();
                }
                entry = new Entry(object, hash);
                link(entry, buckets);
                size++;
            }
            return entry;
        }

        private void sweep() {
            Entry living = null;
            size = 0;
            for (Entry entry : buckets) {
                while (entry != null) {
                    Entry next = entry.next;
                    if (!entry.refersTo(null)) {
                        entry.next = living;
                        living = entry;
                        size++;
                    }
                    entry = next;
                }
            }
            Entry[] table = new Entry[Math.max(LEAST, Integer.highestOneBit(size) << 2)];
            while (living != null) {
                Entry next = living.next;
                link(living, table);
                living = next;
            }
            buckets = table;
        }

        private static void link(Entry entry, Entry[] table) {
            int bucket = entry.hash >>> STRIPE_BITS & table.length - 1;
            entry.next = table[bucket];
            Memory.UNSAFE.storeFence();
            table[bucket] = entry;
        }
    }
}
