package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Memory;

/** Reads the program's variables, as numbers that are equal when the values are. */
public final class Values {
    /** Sets the numbers that stand for boxed integers apart from those of other objects. */
    private static final long BOXED = 1L << 62;

    private Values() {
    }

    /** The value at an address, by the first letter of its type's descriptor. */
    public static long read(Object base, long offset, char type) {
        switch (type) {
            case 'Z':
            case 'B':
                return Memory.UNSAFE.getByteVolatile(base, offset);
            case 'C':
                return Memory.UNSAFE.getCharVolatile(base, offset);
            case 'S':
                return Memory.UNSAFE.getShortVolatile(base, offset);
            case 'I':
            case 'F':
                return Memory.UNSAFE.getIntVolatile(base, offset);
            case 'J':
            case 'D':
                return Memory.UNSAFE.getLongVolatile(base, offset);
            default:
                return identity(Memory.UNSAFE.getReferenceVolatile(base, offset));
        }
    }

    /** The number that stands for a reference. It is 0 only for null. */
    @DontInline
    public static long identity(Object object) {
        if (object == null) {
            return 0;
        }
        if (object instanceof Integer) {
            return BOXED + (Integer) object;
        }
        ClassInfo info = ClassInfo.of(object.getClass());
        return info.shadowOffset > 0 ? Shadows.idOf(object, info) : -1L - System.identityHashCode(object);
    }

    /** The offset of a field of a JDK class, or 0 if this JDK's class has no such field. */
    public static long offsetOf(Class<?> type, String name) {
        Field field = ClassInfo.of(type).field(name);
        return field == null ? 0 : field.offset;
    }
}
