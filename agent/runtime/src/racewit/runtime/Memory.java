package racewit.runtime;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;

/** Reads the program's variables, as numbers that are equal when the values are. */
final class Memory {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Sets the numbers that stand for boxed integers apart from those of other objects. */
    private static final long BOXED = 1L << 62;

    private Memory() {
    }

    /** The value at an address, by the first letter of its type's descriptor. */
    static long read(Object base, long offset, char type) {
        switch (type) {
            case 'Z':
            case 'B':
                return UNSAFE.getByteVolatile(base, offset);
            case 'C':
                return UNSAFE.getCharVolatile(base, offset);
            case 'S':
                return UNSAFE.getShortVolatile(base, offset);
            case 'I':
            case 'F':
                return UNSAFE.getIntVolatile(base, offset);
            case 'J':
            case 'D':
                return UNSAFE.getLongVolatile(base, offset);
            default:
                return identity(UNSAFE.getReferenceVolatile(base, offset));
        }
    }

    /** The number that stands for a reference. It is 0 only for null. */
    @DontInline
    static long identity(Object object) {
        if (object == null) {
            return 0;
        }
        if (object instanceof Integer) {
            return BOXED + (Integer) object;
        }
        ClassInfo info = ClassInfo.of(object.getClass());
        return info.shadowOffset > 0 ? Shadows.of(object, info).id : -1L - System.identityHashCode(object);
    }

    /** The offset of a field of a JDK class, or 0 if this JDK's class has no such field. */
    static long offsetOf(Class<?> type, String name) {
        Field field = ClassInfo.of(type).field(name);
        return field == null ? 0 : field.offset;
    }
}
