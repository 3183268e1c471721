package racewit.runtime.jdk;

import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;

/**
 * Calls that access one variable: atomics, field updaters, {@code VarHandle}, {@code Unsafe} and reflection.
 *
 * <p>The agent reads the variable before and after the call, so it need not know what each method computes.
 */
final class MemoryOperation implements Operation {
    private enum Kind { READ, WRITE, UPDATE }

    private final Model model;
    private final Kind kind;
    private final boolean plain;
    /** The receiver's own fields that say where the variable is. Which they are depends on the model. */
    private final Field held;
    private final long offsetField;
    private final long baseField;
    private final int name;

    private MemoryOperation(Model model, Kind kind, boolean plain, ClassInfo jdk) {
        this.model = model;
        this.kind = kind;
        this.plain = plain;
        held = firstOf(jdk, "value", "pair", "array", "state", "target");
        offsetField = offsetOf(firstOf(jdk, "fieldOffset", "offset"));
        baseField = model == Model.VAR_HANDLE ? offsetOf(jdk.field("base")) : 0;
        boolean named = held != null && model != Model.VAR_HANDLE;
        name = named ? Native.name(jdk.name + " " + held.descriptor.replace("[", "")) : 0;
    }

    static Operation of(Model model, ClassInfo info, Site site) {
        String name = site.name;
        if (model == Model.UNSAFE && (name.equals("unpark") || !site.descriptor.startsWith("(Ljava/lang/Object;J"))) {
            return name.equals("unpark") ? ThreadOperation.UNPARK : null;
        }
        boolean applies = model == Model.SYNCHRONIZER ? name.endsWith("State")
                : model == Model.ATOMIC || !site.descriptor.startsWith("()") || model == Model.VAR_HANDLE;
        Kind kind = kindOf(name);
        if (!applies || kind == null
                || model == Model.REFLECTED_FIELD && !site.descriptor.startsWith("(Ljava/lang/Object;")) {
            return null;
        }
        boolean ordered = name.endsWith("Volatile") || name.endsWith("Acquire") || name.endsWith("Release")
                || name.endsWith("Opaque") || name.startsWith("putOrdered") || kind == Kind.UPDATE;
        boolean plainByDefault = model == Model.VAR_HANDLE || model == Model.UNSAFE || model == Model.REFLECTED_FIELD;
        ClassInfo jdk = info.jdkAncestor();
        return new MemoryOperation(model, kind, !ordered && (plainByDefault || name.endsWith("Plain")), jdk);
    }

    private static Kind kindOf(String name) {
        if (name.contains("And") || name.startsWith("attempt")) {
            return Kind.UPDATE;
        } else if (Models.startsWithAny(name, "set", "put", "lazySet")) {
            return name.equals("setMemory") ? null : Kind.WRITE;
        }
        boolean reads = Models.startsWithAny(name, "get", "isMarked") || name.endsWith("Value");
        return reads ? Kind.READ : null;
    }

    private static Field firstOf(ClassInfo info, String... names) {
        for (String name : names) {
            Field field = info.field(name);
            if (field != null && !field.isStatic) {
                return field;
            }
        }
        return null;
    }

    private static long offsetOf(Field field) {
        return field == null ? 0 : field.offset;
    }

    @Override
    public boolean locate(Call call) {
        Object receiver = call.receiver;
        switch (model) {
            case ATOMIC:
            case SYNCHRONIZER:
                return at(call, receiver, held) && rename(call);
            case ATOMIC_ARRAY:
                return atElement(call, Memory.UNSAFE.getReference(receiver, held.offset), call.number) && rename(call);
            case UNSAFE:
                return atOffset(call, call.first, call.number);
            case REFLECTED_FIELD:
                java.lang.reflect.Field reflected = (java.lang.reflect.Field) receiver;
                Field field = ClassInfo.of(reflected.getDeclaringClass()).field(reflected.getName());
                return field != null && !field.isFinal
                        && (field.isStatic ? isInitialised(field) && at(call, null, field)
                        : reflected.getDeclaringClass().isInstance(call.first) && at(call, call.first, field));
            default:
                return atHandle(call, receiver);
        }
    }

    private boolean atHandle(Call call, Object handle) {
        if (held != null && model == Model.VAR_HANDLE) {
            // A handle that initialises its class on first use wraps the real one.
            Object real = Memory.UNSAFE.getReference(handle, held.offset);
            Binding binding = Models.tableOf(ClassInfo.of(real.getClass())).bind(call.site);
            return handle.getClass().getName().endsWith("LazyInitializingVarHandle")
                    && ((MemoryOperation) binding.operation).atHandle(call, real);
        }
        if (offsetField == 0) {
            return handle.getClass().getName().endsWith("s$Array") && atElement(call, call.first, call.number);
        }
        Object base = baseField == 0 ? call.first : Memory.UNSAFE.getReference(handle, baseField);
        return atOffset(call, base, Memory.UNSAFE.getLong(handle, offsetField));
    }

    private static boolean isInitialised(Field field) {
        return !Memory.UNSAFE.shouldBeInitialized(field.declaring.type());
    }

    private boolean rename(Call call) {
        call.name = name;
        return true;
    }

    private static boolean atOffset(Call call, Object base, long offset) {
        if (base == null) {
            return false;
        }
        ClassInfo info = ClassInfo.of(base.getClass());
        if (info.elementType != 0) {
            return offset >= info.elementBase && atElement(call, base, (offset - info.elementBase) / info.elementSize);
        }
        Field field = base instanceof Class ? ClassInfo.of((Class<?>) base).fieldAt(offset, true)
                : info.fieldAt(offset, false);
        return field != null && !field.isFinal && at(call, base, field);
    }

    private static boolean at(Call call, Object object, Field field) {
        call.about(field.isStatic ? field.declaring.type() : object);
        call.name = field.nameId();
        call.slot = field.offset;
        call.state = field;
        return true;
    }

    private static boolean atElement(Call call, Object array, long index) {
        if (array == null || !array.getClass().isArray() || index < 0 || index >= Memory.lengthOf(array)) {
            return false;
        }
        call.about(array);
        call.slot = index;
        return true;
    }

    @Override
    public void before(Call call) {
        if (Agent.recording) {
            call.lock();
            call.thread.log.announce(kind == Kind.READ ? Records.READ : Records.WRITE, call.shadow, call.slot);
            call.old = kind == Kind.READ ? 0 : read(call);
        }
    }

    /** The lock stays, so that the update that a function computes is still one step. */
    @Override
    public void calledBack(Call call) {
        call.thread.log.add(Records.MARK, call.site, call.visit, 0);
    }

    @Override
    public void after(Call call, Object result) {
        if (!Agent.recording) {
            return;
        }
        long value = read(call);
        boolean reads = kind == Kind.READ || kind == Kind.UPDATE && value == call.old;
        boolean declaredVolatile = model == Model.REFLECTED_FIELD && ((Field) call.state).isVolatile;
        int head = (reads ? Records.READ : kind == Kind.WRITE ? Records.WRITE : Records.UPDATE)
                | (plain && !declaredVolatile ? 0 : Flags.VOLATILE) | call.thread.flagsAt(call.site) | call.lateness();
        call.thread.log.access(head, call.site, call.closingVisit(), call.shadow, call.name, call.slot, value,
                call.old);
    }

    private static long read(Call call) {
        return call.state != null ? Values.read(call.base, call.slot, ((Field) call.state).type)
                : ClassInfo.of(call.base.getClass()).readElement(call.base, call.slot);
    }
}
