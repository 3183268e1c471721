// Libraries learn where the JDK keeps a field from a class of their own with the same fields, and write there.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class BorrowedOffsets {
    static class LikeAccessibleObject {
        boolean override;
        volatile Object cache;
    }

    static class WithFinalFields {
        final Class<?> type = null;
        final short modes = 0;
        long stamp;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field held = Unsafe.class.getDeclaredField("theUnsafe");
        held.setAccessible(true);
        Unsafe unsafe = (Unsafe) held.get(null);
        for (Class<?> mirror : new Class<?>[] {LikeAccessibleObject.class, WithFinalFields.class}) {
            for (Field field : mirror.getDeclaredFields()) {
                System.out.println(field.getName() + " " + unsafe.objectFieldOffset(field));
            }
        }
        Field hash = String.class.getDeclaredField("hash");
        long override = unsafe.objectFieldOffset(LikeAccessibleObject.class.getDeclaredField("override"));
        unsafe.putBoolean(hash, override, true);
        System.out.println(hash.getInt(new String(new char[] {'a'})));
    }
}
