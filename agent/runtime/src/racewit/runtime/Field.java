package racewit.runtime;

import java.lang.reflect.Modifier;
import jdk.internal.vm.annotation.DontInline;

/** One field, as its class declares it. */
final class Field {
    final ClassInfo declaring;
    final String name;
    final String descriptor;
    final char type;
    final long offset;
    final boolean isStatic;
    final boolean isFinal;
    final boolean isVolatile;
    private int nameId;

    Field(ClassInfo declaring, String name, String descriptor, int modifiers) {
        this.declaring = declaring;
        this.name = name;
        this.descriptor = descriptor;
        type = descriptor.charAt(0);
        offset = Memory.UNSAFE.objectFieldOffset(declaring.type(), name);
        isStatic = Modifier.isStatic(modifiers);
        isFinal = Modifier.isFinal(modifiers);
        isVolatile = Modifier.isVolatile(modifiers);
    }

    /** Its entry in the trace's table of names. */
    int nameId() {
        return nameId != 0 ? nameId : addName();
    }

    @DontInline
    private int addName() {
        nameId = Native.name(declaring.name + "." + name + " " + descriptor);
        return nameId;
    }
}
