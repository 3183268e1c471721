package racewit.runtime.state;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.vm.Memory;

/** Has the agent's two {@linkplain Shadows fields} for an object whose class lacks them, such as an array. */
public final class StandIn extends WeakReference<Object> {
    static final long HELD = Memory.UNSAFE.objectFieldOffset(StandIn.class, "held");
    static final long MARK = Memory.UNSAFE.objectFieldOffset(StandIn.class, "mark");

    public Object held;
    public int mark;

    final int hash;

    StandIn(Object object, int hash) {
        super(object);
        this.hash = hash;
    }

    @ForceInline
    public Shadow shadow() {
        return held instanceof Shadow known ? known : Shadows.put(this, HELD, null);
    }
}
