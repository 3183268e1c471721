package racewit.runtime.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.jdk.Call;

/**
 * {@link Hooks} that the JIT leaves as calls. They are for code where the fast paths cost more to compile than they
 * save: the JDK's concurrent classes, whose objects are shared, and loops that mostly run as a {@code ArrayLoop}.
 */
public final class SmallHooks {
    private SmallHooks() {
    }

    @DontInline
    public static Object getField(Object object, int id) {
        return Hooks.getField(object, id);
    }

    @DontInline
    public static Object putField(Object object, int id) {
        return Hooks.putField(object, id);
    }

    @DontInline
    public static Object getElement(Object array, int index, int id) {
        return Hooks.getElement(array, index, id);
    }

    @DontInline
    public static Object putElement(Object array, int index, int id) {
        return Hooks.putElement(array, index, id);
    }

    /** The hooks in a loop that may be an array loop, which take its token. */
    @ForceInline
    public static Object getInLoop(Object array, int index, int id, Object arrayLoop) {
        return arrayLoop != null ? null : getElement(array, index, id);
    }

    @ForceInline
    public static Object putInLoop(Object array, int index, int id, Object arrayLoop) {
        return arrayLoop != null ? null : putElement(array, index, id);
    }

    @ForceInline
    public static void accessed(Object token) {
        if (token != null) {
            end(token);
        }
    }

    @DontInline
    private static void end(Object token) {
        Hooks.accessed(token);
    }

    public static Object call(Object receiver, int id) {
        return callWithAll(receiver, null, null, 0, id);
    }

    public static Object callWithOne(Object receiver, Object first, int id) {
        return callWithAll(receiver, first, null, 0, id);
    }

    @DontInline
    public static Object callWithAll(Object receiver, Object first, Object second, long number, int id) {
        return Hooks.callWithAll(receiver, first, second, number, id);
    }

    public static void returned(Object token) {
        returnedObject(null, token);
    }

    @DontInline
    public static void returnedObject(Object result, Object token) {
        if (token != null) {
            ((Call) token).returned(result);
        }
    }

    public static int returnedInt(int result, Object token) {
        return (int) returnedLong((long) result, token);
    }

    @DontInline
    public static long returnedLong(long result, Object token) {
        if (token == null) {
            return result;
        }
        Call call = (Call) token;
        call.result = result;
        call.returned(null);
        return call.result;
    }
}
