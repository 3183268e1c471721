package racewit.runtime.jdk;

import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Traits;

/** The JVM's own standard output and error. Threads hand nothing over through them. */
public final class Console {
    private static final Object OUT = System.out;
    private static final Object ERROR = System.err;

    /** Some JDKs guard a stream with a lock of its own, in place of its monitor. */
    private static final Object OUT_LOCK = lockOf(OUT);
    private static final Object ERROR_LOCK = lockOf(ERROR);

    private Console() {
    }

    public static boolean is(Object stream) {
        return stream == OUT || stream == ERROR;
    }

    /** The flag for a record on this monitor or synchroniser, which says whether the section keeps its order. */
    static int blindness(Site site, Object lock) {
        return !site.is(Traits.SYNCHRONISATION_ONLY) || is(lock) || lock == OUT_LOCK || lock == ERROR_LOCK ? 0
                : Flags.BLIND;
    }

    private static Object lockOf(Object stream) {
        Object lock = stream;
        for (String name : new String[] {"lock", "lock", "sync"}) {
            long field = lock == null ? 0 : Values.offsetOf(lock.getClass(), name);
            lock = field == 0 ? null : Memory.UNSAFE.getReference(lock, field);
        }
        return lock;
    }
}
