package racewit.runtime;

import java.lang.invoke.MethodType;
import java.util.StringJoiner;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;

/** One instrumented instruction of one loaded class. */
final class Site {
    /** The bits of {@link #traits}. The agent's {@code sites.rs} has the same numbers. */
    static final int SILENT = 1;
    static final int LIBRARY = 2;
    static final int WRITES = 4;
    static final int DISCARDED = 8;
    static final int STATIC = 16;
    static final int SUPER = 32;
    /** The hook is in the method itself, not where it is called. */
    static final int INSIDE = 64;

    /** How many accesses to owned objects a site logs before it counts as hot. */
    static final int WARM_UP = 5_000;

    @Stable
    final int id;
    /** The same for this instruction in every copy of the class. */
    @Stable
    final int place;
    /** The same in every run. */
    final long key;
    final int traits;
    /** The kind and flags of its records, if it is an access. */
    final int accessHead;
    /** Tells the methods apart, so that a handler knows which calls an exception has ended. */
    final int method;
    /** The member or class that the instruction names, with the owner as a binary name. */
    final String owner;
    final String name;
    final String descriptor;
    final String signature;
    final StackBudget stacks;

    /** How many more accesses to owned objects it logs. Racing updates only blur the limit. */
    int credit = WARM_UP;
    /** Where the fast path on shared objects finds the shadow: the offset of its field, or 0. */
    long home;
    /** Likewise, for the fast path on owned objects: 0 until the site is hot, or -1 if it has no such path. */
    @Stable
    long shadowOffset;
    /** Whether there is nothing to record here, as for a final field. */
    @Stable
    boolean ignored;
    @Stable
    Field field;
    Binding binding;
    /** The class that the instruction initialises, then those of its superclasses that have an initialiser. */
    ClassInfo[] initialised;
    /** The first one's {@link ClassInfo#useIndex}; 0 until it is known. */
    @Stable
    int useIndex;

    private ClassInfo own;

    @DontInline
    Site(int id) {
        String[] texts = new String[3];
        long[] numbers = Native.site(id, texts);
        this.id = id;
        place = (int) numbers[0];
        key = numbers[1];
        traits = (int) numbers[2];
        accessHead = (is(WRITES) ? Records.WRITE : Records.READ) | (is(SILENT) ? Records.SILENT : 0);
        method = (int) numbers[3];
        owner = texts[0];
        name = texts[1];
        descriptor = texts[2];
        signature = name.concat(descriptor);
        stacks = is(SILENT) ? StackBudget.NONE : StackBudget.of(place);
    }

    String superSignature() {
        return owner + (is(INSIDE) ? "#" : ".") + signature;
    }

    /** The method as the JVM's messages write it. */
    String callText() {
        StringJoiner text = new StringJoiner(", ", owner + "." + name + "(", ")");
        for (Class<?> parameter : MethodType.fromMethodDescriptorString(descriptor, null).parameterArray()) {
            text.add(parameter.getTypeName());
        }
        return text.toString().replace("java.lang.Object", "Object");
    }

    boolean is(int trait) {
        return (traits & trait) != 0;
    }

    /** Loads the owner as the instruction is about to. Null if that fails; the instruction then throws. */
    @DontInline
    ClassInfo loadOwner(Actor actor) {
        actor.hide();
        try {
            return ClassInfo.of(Class.forName(owner, false, Native.loader(id)));
        } catch (ClassNotFoundException | LinkageError failure) {
            return null;
        } finally {
            actor.show();
        }
    }

    /** The class of a static synchronized method, whose site names it as the owner. */
    Class<?> ownClass(Actor actor) {
        if (own == null) {
            own = loadOwner(actor);
        }
        return own == null ? null : own.type();
    }

    /** The field that the instruction names, or null if it cannot be found. */
    Field resolveField(Actor actor) {
        return field != null ? field : findField(actor);
    }

    @DontInline
    private Field findField(Actor actor) {
        ClassInfo info = loadOwner(actor);
        actor.hide();
        try {
            field = info == null ? null : info.field(name);
        } finally {
            actor.show();
        }
        return field;
    }

    /** Opens the fast paths that suit its field, which is not final. */
    void openFastPaths() {
        long offset = field.isStatic ? 0 : field.declaring.shadowOffset;
        if (home != offset) {
            home = offset;
        }
        if (shadowOffset == 0 && (offset == 0 || field.isVolatile)) {
            shadowOffset = -1;
        } else if (shadowOffset == 0 && credit <= 0) {
            shadowOffset = offset;
        }
    }
}
