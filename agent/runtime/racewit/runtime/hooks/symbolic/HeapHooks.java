package racewit.runtime.hooks.symbolic;

import java.lang.reflect.Array;
import racewit.runtime.vm.exploring.ExploreNative;

/** What followed code calls once it has read or written a primitive in a field, an element or a box. */
public final class HeapHooks {
    /** The index under which an array's length is kept. */
    private static final int LENGTH = -1;

    private HeapHooks() {
    }

    public static Object getField(Object object, long bits, String name, int hash) {
        return HeapTerms.mayHaveField(hash) ? HeapTerms.get(object, name, 0, bits) : null;
    }

    public static void putField(Object object, long bits, Object term, String name, int hash) {
        if (term != null || HeapTerms.mayHaveField(hash)) {
            HeapTerms.putField(object, name, hash, bits, (Term) term);
        }
    }

    public static Object getStatic(long bits, Class<?> owner, String name, int hash) {
        return HeapTerms.mayHaveField(hash) ? HeapTerms.get(HeapTerms.declaring(owner, name), name, 0, bits) : null;
    }

    public static void putStatic(long bits, Class<?> owner, Object term, String name, int hash) {
        if (term != null || HeapTerms.mayHaveField(hash)) {
            HeapTerms.putField(HeapTerms.declaring(owner, name), name, hash, bits, (Term) term);
        }
    }

    public static Object getElement(Object array, int index, long bits) {
        return HeapTerms.mayHaveArray(array) ? HeapTerms.get(array, null, index, bits) : null;
    }

    public static void putElement(Object array, int index, long bits, Object term) {
        if (term != null || HeapTerms.mayHaveArray(array)) {
            HeapTerms.putElement(array, index, bits, (Term) term);
        }
    }

    public static Object getLength(Object array, int length) {
        return getElement(array, LENGTH, length);
    }

    public static void created(Object array, Object length) {
        if (length != null) {
            HeapTerms.putElement(array, LENGTH, Array.getLength(array), (Term) length);
        }
    }

    /** Called before the access, which may yet throw. */
    public static void index(Object array, int index, Object term, int spot) {
        if (term != null && array != null) {
            Decisions.decide(spot, term, index, null, Array.getLength(array));
        }
    }

    /** The JDK is about to read the array, and no term comes back from there. */
    public static void escapes(Object array, int spot) {
        if (array != null && HeapTerms.mayHaveArray(array) && HeapTerms.hasArray(array)) {
            ExploreNative.loseAt(spot);
        }
    }
}
