package racewit.runtime.vm;

import jdk.internal.misc.Unsafe;

/** The JVM's heap and native memory, with no checks. */
public final class Memory {
    public static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private static final long LENGTH = findLength();

    private Memory() {
    }

    /**
     * An array's length. Reflection gives it by a native call until the optimising compiler has run, and this does so
     * where that compiler knows the array's type. So it must not be inlined into the program's code.
     */
    public static int lengthOf(Object array) {
        return UNSAFE.getInt(array, LENGTH);
    }

    /** It is the first word after the mark in which arrays of one class differ. */
    private static long findLength() {
        long offset = Integer.BYTES;
        while (UNSAFE.getInt(new int[1], offset) != 1 || UNSAFE.getInt(new int[2], offset) != 2) {
            offset += Integer.BYTES;
        }
        return offset;
    }

    /** Reads the field, since a subclass may override the method. */
    public static boolean isInterrupted(Thread thread) {
        return UNSAFE.getBooleanVolatile(thread, Offsets.INTERRUPTED);
    }
}
