package racewit.runtime.vm;

import jdk.internal.misc.Unsafe;

/** The JVM's heap and native memory, with no checks. */
public final class Memory {
    public static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Memory() {
    }

    /** Reads the field, since a subclass may override the method. */
    public static boolean isInterrupted(Thread thread) {
        return UNSAFE.getBooleanVolatile(thread, Offsets.INTERRUPTED);
    }
}
