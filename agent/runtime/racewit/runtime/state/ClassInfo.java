package racewit.runtime.state;

import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Counter;
import racewit.runtime.vm.Layout;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Native;
import racewit.stubs.ClassFields;

/** What the agent knows of a class. It does not keep the class from being unloaded. */
public final class ClassInfo {
    private static final long STATE = Memory.UNSAFE.objectFieldOffset(Class.class, Names.STATE_FIELD);
    private static final String LAMBDA = "$$Lambda";
    private static final Counter INITIALISERS = new Counter();
    private static final Field[] NO_FIELDS = {};

    public final String name;
    public final ClassInfo parent;
    public final boolean isJdk;
    /** Whether it is a thread, or one of the JDK's concurrent classes, or extends one. */
    public final boolean synchronises;
    /** Where instances keep their shadow; 0 if it is in the table. */
    public final long shadowOffset;
    /** Where they keep their {@linkplain Shadows mark}; 0 if they have none. */
    public final long markOffset;
    /** A clone would take over its original's mark, so such objects leave it at 0. */
    public final boolean usesMark;
    /** For an array class: its elements' type as a descriptor letter, or else 0, and their layout. */
    public final char elementType;
    public final long elementBase;
    public final long elementSize;
    /** How calls on instances are modelled. Only the layer for the JDK knows its type. */
    public Object operations;
    /** The thread that is running its initialiser, if one is. */
    public ThreadState initialiser;

    private final WeakReference<Class<?>> type;
    private final Shadow statics = Shadows.ofNothing();
    private ClassInfo host;
    private Field[] fields;
    private int instanceCardBytes;
    private int staticCardBytes;
    private int nameId;
    private int monitorNameId;
    private int useIndex;
    /** 1 if by identity, -1 if not, 0 until that is known. */
    private int hashing;

    private ClassInfo(Class<?> type) {
        this.type = new WeakReference<>(type);
        name = nameOf(type);
        parent = type.getSuperclass() == null ? null : of(type.getSuperclass());
        ClassLoader loader = type.getClassLoader();
        isJdk = loader == null || loader == jdk.internal.loader.ClassLoaders.platformClassLoader();
        synchronises = type == Thread.class || name.startsWith("java.util.concurrent.")
                || parent != null && parent.synchronises;
        boolean inherits = parent != null && parent.shadowOffset > 0;
        // To ask for a field that is missing throws an InternalError, at which the JVM forgets the thread's scoped
        // values. So that must be rare.
        shadowOffset = inherits ? parent.shadowOffset
                : Native.hasShadowField(type.getName()) ? offsetOf(type, Names.SHADOW_FIELD) : 0;
        markOffset = inherits && parent.markOffset > 0 ? parent.markOffset
                : shadowOffset > 0 && Native.hasMarkField(type.getName()) ? offsetOf(type, Names.MARK_FIELD) : 0;
        usesMark = markOffset > 0 && !Cloneable.class.isAssignableFrom(type);
        elementType = type.isArray() ? type.getComponentType().descriptorString().charAt(0) : 0;
        elementBase = type.isArray() ? Native.arrayBase(type) : 0;
        elementSize = type.isArray() ? Memory.UNSAFE.arrayIndexScale(type) : 0;
    }

    public static ClassInfo of(Class<?> type) {
        ClassInfo known = peek(type);
        return known != null ? known : create(type);
    }

    /** Null if nothing is known of it yet. */
    public static ClassInfo peek(Class<?> type) {
        return ((ClassFields) (Object) type).racewit$state;
    }

    @DontInline
    private static ClassInfo create(Class<?> type) {
        ClassInfo fresh = new ClassInfo(type);
        Object other = Memory.UNSAFE.compareAndExchangeReference(type, STATE, null, fresh);
        return other == null ? fresh : (ClassInfo) other;
    }

    /** A hidden class's name ends in numbers that differ in every run and every copy, and that are left out. */
    private static String nameOf(Class<?> type) {
        String full = type.getTypeName();
        if (!type.isHidden()) {
            return full;
        }
        int lambda = full.indexOf(LAMBDA);
        return full.substring(0, lambda >= 0 ? lambda + LAMBDA.length() : full.indexOf('/'));
    }

    private static long offsetOf(Class<?> type, String addedField) {
        try {
            return Memory.UNSAFE.objectFieldOffset(type, addedField);
        } catch (InternalError absent) {
            return 0;
        }
    }

    /** Null once the class has been unloaded. It is also the base of the static fields' addresses. */
    public Class<?> type() {
        return type.get();
    }

    /** The shadow of the class object: of its monitor, its static fields and its initialisation. */
    public Shadow statics() {
        return statics;
    }

    /** Its entry in the trace's table of names; for an array class, that of its elements as variables. */
    public int nameId() {
        return nameId != 0 ? nameId : addName();
    }

    @DontInline
    private int addName() {
        nameId = Native.name(elementType == 0 ? name : name + " " + elementType);
        return nameId;
    }

    /** The entry of the class object's monitor. */
    public int monitorNameId() {
        if (monitorNameId == 0) {
            monitorNameId = Native.name(name + ".class");
        }
        return monitorNameId;
    }

    /** Its nest's host. To ask the JVM takes as long as logging a few events. */
    public ClassInfo host() {
        if (host == null) {
            host = of(type().getNestHost());
        }
        return host;
    }

    /** A small number of its own, by which logical threads remember that they have used it. */
    public int useIndex() {
        synchronized (statics) {
            if (useIndex == 0) {
                useIndex = (int) INITIALISERS.take(1);
            }
            return useIndex;
        }
    }

    @DontInline
    public Field[] declaredFields() {
        if (fields == null) {
            String[] texts = Native.fields(type());
            if (texts == null) {
                Native.prepare(type());
                texts = Native.fields(type());
            }
            if (texts == null) {
                return NO_FIELDS;
            }
            Field[] declared = new Field[texts.length / Layout.TEXTS];
            boolean inherits = parent != null && parent.isJdk == isJdk && parent.shadowOffset > 0;
            int ownBytes = inherits ? parent.cardBytes(false) : Card.FIELDS;
            int staticBytes = Card.FIELDS;
            for (int i = 0; i < declared.length; i++) {
                int at = i * Layout.TEXTS;
                int modifiers = Integer.parseInt(texts[at + Layout.MODIFIERS]);
                Field field = new Field(this, texts[at + Layout.NAME], texts[at + Layout.DESCRIPTOR], modifiers,
                        Modifier.isStatic(modifiers) ? staticBytes : ownBytes);
                int bytes = field.isFinal || field.name.startsWith(Names.FIELDS) ? 0 : Card.PAIR_BYTES;
                staticBytes += field.isStatic ? bytes : 0;
                ownBytes += field.isStatic ? 0 : bytes;
                declared[i] = field;
            }
            instanceCardBytes = ownBytes;
            staticCardBytes = staticBytes;
            Memory.UNSAFE.storeFence();
            fields = declared;
        }
        return fields;
    }

    /** How large a {@link Card} must be for its static fields, or for those of an instance. */
    public int cardBytes(boolean ofStatics) {
        if (fields == null) {
            declaredFields();
        }
        return ofStatics ? staticCardBytes : instanceCardBytes;
    }

    /** Looks a field up as the JVM does: here, then in the interfaces, then in the superclass. */
    public Field field(String fieldName) {
        for (Field field : declaredFields()) {
            if (field.name.equals(fieldName)) {
                return field;
            }
        }
        for (Class<?> face : type().getInterfaces()) {
            Field field = of(face).field(fieldName);
            if (field != null) {
                return field;
            }
        }
        return parent == null ? null : parent.field(fieldName);
    }

    /** The field at an offset, or null. */
    public Field fieldAt(long offset, boolean isStatic) {
        for (ClassInfo info = this; info != null; info = isStatic ? null : info.parent) {
            for (Field field : info.declaredFields()) {
                if (field.offset == offset && field.isStatic == isStatic) {
                    return field;
                }
            }
        }
        return null;
    }

    /** Whether its instances' hashCode() is the identity hash. */
    public boolean hashesByIdentity() {
        if (hashing == 0) {
            boolean own = parent != null && elementType == 0 && type() != Enum.class
                    && declares("hashCode()I");
            hashing = !own && (parent == null || parent.hashesByIdentity()) ? 1 : -1;
        }
        return hashing > 0;
    }

    private boolean declares(String signature) {
        for (String method : Native.methods(type())) {
            if (method.equals(signature)) {
                return true;
            }
        }
        return false;
    }

    /** The class itself if it is the JDK's, else its nearest ancestor that is. */
    public ClassInfo jdkAncestor() {
        return isJdk ? this : parent.jdkAncestor();
    }

    public long readElement(Object array, long index) {
        return Values.read(array, elementBase + index * elementSize, elementType);
    }
}
