package racewit.runtime.state;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.StringJoiner;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Layout;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** One instrumented instruction of one loaded class. */
public final class Site {
    /** How many accesses a site logs that it could leave out, before it counts as hot. */
    public static final int WARM_UP = 5_000;

    @Stable
    public final int id;
    /** The same for this instruction in every copy of the class. */
    @Stable
    public final int place;
    /** The same in every run. */
    public final long key;
    /** Its {@link Traits}. */
    final int traits;
    /** The kind and flags of its records, if it is an access. */
    public final int accessHead;
    /** Tells the methods apart, so that a handler knows which calls an exception has ended. */
    public final int method;
    /** The member or class that the instruction names, with the owner as a binary name. */
    public final String owner;
    public final String name;
    public final String descriptor;
    public final String signature;
    public final StackBudget stacks;

    /** How many more accesses to owned objects it logs. Racing updates only blur the limit. */
    public int credit = WARM_UP;
    /** Likewise, for those to shared objects in long stretches. */
    public int sharedCredit = WARM_UP;
    /** Likewise, for how many more elements of owned arrays it gives {@link ElementCells}. */
    public int cellCredit = ElementCells.CREDIT;
    /** Whether the scheduler must hear of every visit, by whichever thread. */
    public boolean isWatched;

    /** Where the fast path on shared objects finds the shadow: the offset of its field, or 0. */
    public long home;
    /** For a static field, that shadow itself. */
    @Stable
    public Shadow statics;
    /** Where the fastest paths find the object's mark: 0 until that is known, or -1 if it has no such paths. */
    @Stable
    public long markOffset;
    /** A small number of its own, once it has repeated an access in a footprint. */
    @Stable
    public int serial;
    /** Whether there is nothing to record here, as for a final field. */
    @Stable
    public boolean ignored;
    @Stable
    public Field field;
    public CallTarget target;
    /** The class that the instruction initialises, then those of its superclasses that have an initialiser. */
    public volatile ClassInfo[] initialised;
    /** The first one's {@link ClassInfo#useIndex}; 0 until it is known. */
    @Stable
    public int useIndex;

    private ClassInfo own;

    @DontInline
    Site(int id) {
        String[] texts = new String[Layout.TEXTS];
        long[] numbers = Native.site(id, texts);
        this.id = id;
        place = (int) numbers[Layout.PLACE];
        key = numbers[Layout.KEY];
        traits = (int) numbers[Layout.TRAITS];
        accessHead = (is(Traits.WRITES) ? Records.WRITE : Records.READ) | (is(Traits.SILENT) ? Flags.SILENT : 0);
        method = (int) numbers[Layout.METHOD];
        owner = texts[Layout.OWNER];
        name = texts[Layout.NAME];
        descriptor = texts[Layout.DESCRIPTOR];
        signature = name.concat(descriptor);
        boolean isJdkMonitor = is(Traits.SYNCHRONISATION_ONLY) && name.isEmpty();
        stacks = is(Traits.SILENT) && !isJdkMonitor ? StackBudget.NONE : StackBudget.of(place);
    }

    /** Closes its fast paths, if it has one of these keys. They are sorted. */
    void watchIfAmong(long[] keys) {
        if (Arrays.binarySearch(keys, key) >= 0) {
            isWatched = true;
            credit = Integer.MAX_VALUE;
            sharedCredit = Integer.MAX_VALUE;
        }
    }

    public String superSignature() {
        return owner + (is(Traits.INSIDE) ? "#" : ".") + signature;
    }

    /** The method as the JVM's messages write it. */
    public String callText() {
        StringJoiner text = new StringJoiner(", ", owner + "." + name + "(", ")");
        for (Class<?> parameter : MethodType.fromMethodDescriptorString(descriptor, null).parameterArray()) {
            text.add(parameter.getTypeName());
        }
        return text.toString().replace("java.lang.Object", "Object");
    }

    /** Whether its call is one that waits until another thread has done something. */
    public boolean awaitsOthers() {
        return name.startsWith("park") || target != null && target.awaitsOthers();
    }

    public boolean takesReadLock() {
        return target != null && target.takesReadLock();
    }

    public boolean is(int trait) {
        return (traits & trait) != 0;
    }

    /** Loads the owner as the instruction is about to. Null if that fails; the instruction then throws. */
    @DontInline
    public ClassInfo loadOwner(ThreadState thread) {
        thread.hide();
        try {
            return ClassInfo.of(Class.forName(owner, false, Native.loader(id)));
        } catch (ClassNotFoundException | LinkageError failure) {
            return null;
        } finally {
            thread.show();
        }
    }

    /** The class of a static synchronized method, whose site names it as the owner. */
    public Class<?> ownClass(ThreadState thread) {
        if (own == null) {
            own = loadOwner(thread);
        }
        return own == null ? null : own.type();
    }

    /** The field that the instruction names, or null if it cannot be found. */
    public Field resolveField(ThreadState thread) {
        return field != null ? field : findField(thread);
    }

    @DontInline
    private Field findField(ThreadState thread) {
        ClassInfo info = loadOwner(thread);
        thread.hide();
        try {
            field = info == null ? null : info.field(name);
        } finally {
            thread.show();
        }
        return field;
    }

    /** Opens the fast paths that suit its field, which is not final. */
    public void openFastPaths() {
        long offset = field.isStatic ? 0 : field.declaring.shadowOffset;
        if (home != offset) {
            home = offset;
        }
        if (statics == null && field.isStatic) {
            statics = field.declaring.statics();
        }
        if (markOffset == 0) {
            markOffset = offset == 0 || field.isVolatile || field.declaring.markOffset == 0 ? -1
                    : field.declaring.markOffset;
        }
    }
}
