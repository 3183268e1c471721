package racewit.runtime.state;

import java.lang.reflect.Modifier;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;

/** One field, as its class declares it. */
public final class Field {
    public final ClassInfo declaring;
    public final String name;
    public final String descriptor;
    public final char type;
    public final long offset;
    public final boolean isStatic;
    public final boolean isFinal;
    public final boolean isVolatile;

    /** Where its cells begin in a {@link Card}. */
    public final int cells;
    private int nameId;

    Field(ClassInfo declaring, String name, String descriptor, int modifiers, int cells) {
        this.cells = cells;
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
    public int nameId() {
        return nameId != 0 ? nameId : addName();
    }

    @DontInline
    private int addName() {
        nameId = Native.name(declaring.name + "." + name + " " + descriptor);
        return nameId;
    }
}
