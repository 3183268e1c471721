package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Memory;

/**
 * Finds an object's shadow: in the field that the agent added to its class, or else in its {@link StandIn}.
 *
 * <p>A second field, the <em>mark</em>, has all that the fast paths need. It is minus the object's {@link Card} while
 * one thread owns it, and its id once it is shared. An object that only its owner's hot code has touched has no shadow,
 * and holds its card's token in place of one.
 */
public final class Shadows {
    /** The mark of a shared object whose id does not fit. */
    public static final int NO_ID = Integer.MAX_VALUE;

    private Shadows() {
    }

    public static Shadow of(Object object) {
        return of(object, ClassInfo.of(object.getClass()));
    }

    public static Shadow of(Object object, ClassInfo info) {
        if (info.shadowOffset > 0) {
            return inField(object, info.shadowOffset);
        }
        return object instanceof Class ? ClassInfo.of((Class<?>) object).statics() : StandIns.of(object).shadow();
    }

    /** A new one, for what is no object with fields of its own. */
    public static Shadow ofNothing() {
        return new Shadow(null, null);
    }

    public static Shadow inField(Object object, long offset) {
        Shadow known = peek(object, offset);
        return known != null ? known : put(object, offset, object);
    }

    /** Null if the object has none in this field yet. */
    public static Shadow peek(Object object, long offset) {
        Object held = Memory.UNSAFE.getReference(object, offset);
        return held instanceof Shadow known && known.object == object ? known : null;
    }

    /** Takes what has the two fields, and that again unless it is a stand-in. */
    @DontInline
    static Shadow put(Object holder, long offset, Object object) {
        while (true) {
            Object known = Memory.UNSAFE.getReferenceAcquire(holder, offset);
            if (known instanceof Shadow shadow && shadow.object == object) {
                return shadow;
            }
            boolean usesMark = object == null || ClassInfo.of(object.getClass()).usesMark;
            Shadow fresh = new Shadow(object, usesMark ? holder : null);
            int mark = usesMark ? Memory.UNSAFE.getIntAcquire(holder, markOffsetOf(holder)) : 0;
            if (mark < 0) {
                fresh.owner = Card.owner(-mark);
                fresh.card = -mark;
                fresh.cardToken = known;
            }
            if (Memory.UNSAFE.compareAndSetReference(holder, offset, known, fresh)) {
                return fresh;
            }
        }
    }

    static void markAsShared(Shadow shadow) {
        if (shadow.marked != null) {
            Memory.UNSAFE.putIntRelease(shadow.marked, markOffsetOf(shadow.marked), (int) Math.min(shadow.id, NO_ID));
        }
    }

    /** Gives false if the mark is no longer that of the earlier card. */
    static boolean markWithCard(Object holder, int earlier, int card) {
        return Memory.UNSAFE.compareAndSetInt(holder, markOffsetOf(holder), -earlier, -card);
    }

    private static long markOffsetOf(Object holder) {
        return holder instanceof StandIn ? StandIn.MARK : ClassInfo.of(holder.getClass()).markOffset;
    }

    /** The id of an object that has the agent's fields. */
    static long idOf(Object object, ClassInfo info) {
        int mark = info.usesMark ? Memory.UNSAFE.getInt(object, info.markOffset) : 0;
        return mark > 0 && mark != NO_ID ? mark : inField(object, info.shadowOffset).id;
    }
}
