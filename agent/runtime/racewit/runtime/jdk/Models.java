package racewit.runtime.jdk;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;

/**
 * The table of JDK classes and their models. A class has the model of its nearest ancestor in the table.
 *
 * <p>The classes that the agent traces on the inside, such as the executors, have no model of their own.
 */
public final class Models {
    private static final String CONCURRENT = "java.util.concurrent.";
    private static final Map<String, Model> BY_CLASS = new HashMap<>();
    /** The fields by which views, iterators, wrappers and locks reach the object that they stand for. */
    private static final String[] LINKS = {"sync", "this$0", "this$1", "root", "parent", "m", "c", "map", "val$c", "i"};
    private static final int MAX_LINKS = 8;
    /** The packages and classes whose instances do not change, or only in ways that hand nothing over. */
    private static final String[] INERT = {
        "java.lang.", "java.math.", "java.time.", "java.util.function.", "java.util.stream.", "java.util.regex.",
        "java.util.ImmutableCollections", "java.util.Collections$", "java.util.Optional", "java.util.Locale",
        "java.util.UUID", "java.util.KeyValueHolder", "java.util.Comparator", "java.nio.charset.", "java.net.UR",
        "java.util.concurrent.", "java.util.Timer", "java.util.logging.Level", "sun.nio.cs.", "sun.nio.fs.UnixPath",
        "jdk.internal.", "jdk.proxy", "com.sun.proxy",
    };

    static {
        add(Model.LOCK, CONCURRENT + "locks.", "ReentrantLock", "ReentrantReadWriteLock$WriteLock");
        add(Model.READ_LOCK, CONCURRENT + "locks.", "ReentrantReadWriteLock$ReadLock", "StampedLock$ReadLockView");
        add(Model.LOCK, CONCURRENT + "locks.", "StampedLock$WriteLockView");
        add(Model.STAMPED_LOCK, CONCURRENT + "locks.", "StampedLock");
        add(Model.SYNCHRONIZER, CONCURRENT + "locks.", "AbstractQueuedSynchronizer", "AbstractQueuedLongSynchronizer");
        add(Model.LATCH, CONCURRENT, "CountDownLatch");
        add(Model.SEMAPHORE, CONCURRENT, "Semaphore");
        add(Model.ATOMIC, CONCURRENT + "atomic.Atomic", "Boolean", "Integer", "Long", "Reference", "StampedReference",
                "MarkableReference");
        add(Model.ATOMIC_ARRAY, CONCURRENT + "atomic.Atomic", "IntegerArray", "LongArray", "ReferenceArray");
        add(Model.FIELD_UPDATER, CONCURRENT + "atomic.Atomic", "IntegerFieldUpdater", "LongFieldUpdater",
                "ReferenceFieldUpdater");
        add(Model.ADDER, CONCURRENT + "atomic.", "Striped64");
        add(Model.VAR_HANDLE, "java.lang.invoke.", "VarHandle");
        add(Model.UNSAFE, "", "sun.misc.Unsafe", "jdk.internal.misc.Unsafe");
        add(Model.REFLECTED_FIELD, "java.lang.reflect.", "Field");
        add(Model.PHASER, CONCURRENT, "Phaser");
        add(Model.FUTURE, CONCURRENT, "FutureTask");
        add(Model.MAP, CONCURRENT, "ConcurrentHashMap");
        add(Model.KEY_SET, CONCURRENT, "ConcurrentHashMap$KeySetView");
        add(Model.QUEUE, CONCURRENT, "LinkedBlockingQueue", "ArrayBlockingQueue");
        add(Model.LOCK_FREE_QUEUE, CONCURRENT, "ConcurrentLinkedQueue");
        add(Model.CONCURRENT_VIEW, CONCURRENT, "ConcurrentHashMap$CollectionView", "ConcurrentHashMap$BaseIterator",
                "LinkedBlockingQueue$Itr", "ArrayBlockingQueue$Itr", "ConcurrentLinkedQueue$Itr");
        add(Model.CONCURRENT_CONTAINER, CONCURRENT, "CopyOnWriteArrayList", "CopyOnWriteArraySet",
                "ConcurrentSkipListMap", "ConcurrentSkipListSet", "ConcurrentLinkedDeque");
        add(Model.CONTAINER, "java.util.", "ArrayList", "LinkedList", "ArrayDeque", "PriorityQueue", "HashMap",
                "TreeMap", "IdentityHashMap", "WeakHashMap", "EnumMap", "HashSet", "TreeSet", "EnumSet", "BitSet",
                "Arrays$ArrayList", "Calendar", "Date", "Formatter", "StringJoiner", "Scanner", "SplittableRandom",
                "regex.Matcher", "Collections$UnmodifiableCollection", "Collections$UnmodifiableMap",
                "Collections$SetFromMap");
        add(Model.CONTAINER, "java.", "lang.StringBuilder", "nio.Buffer", "text.Format", "security.MessageDigest");
        add(Model.UNKNOWN, "java.", "text.ChoiceFormat", "text.ListFormat",
                "time.format.DateTimeFormatter$ClassicFormat");
        add(Model.SYNCHRONIZED_CONTAINER, "java.", "util.Vector", "util.Hashtable", "lang.StringBuffer",
                "util.Collections$SynchronizedCollection", "util.Collections$SynchronizedMap");
        add(Model.THREAD, "java.lang.", "Thread");
        add(Model.RUNTIME, "java.lang.", "Runtime");
        add(Model.EXECUTOR, CONCURRENT, "AbstractExecutorService", "Executors$DelegatedExecutorService",
                "ThreadPerTaskExecutor", "CompletableFuture", "ForkJoinTask", "ExecutorCompletionService");
        add(Model.EXECUTOR, "java.util.", "Timer");
        add(Model.UNKNOWN, "java.io.", "ByteArrayOutputStream", "ByteArrayInputStream", "StringWriter",
                "StringReader", "CharArrayWriter", "CharArrayReader");
        add(Model.STREAM, "java.", "io.InputStream", "io.OutputStream", "io.Reader", "io.Writer", "io.File",
                "io.RandomAccessFile", "net.Socket", "net.ServerSocket", "net.DatagramSocket",
                "nio.channels.spi.AbstractInterruptibleChannel", "nio.channels.Selector", "util.logging.Logger");
        add(Model.SECURE_RANDOM, "java.security.", "SecureRandom");
    }

    private Models() {
    }

    private static void add(Model model, String prefix, String... names) {
        for (String name : names) {
            BY_CLASS.put(prefix + name, model);
        }
    }

    static Binding.Table tableOf(ClassInfo info) {
        return info.operations instanceof Binding.Table known ? known : addTable(info);
    }

    @DontInline
    private static Binding.Table addTable(ClassInfo info) {
        ThreadState thread = ThreadState.current();
        thread.hide();
        try {
            Model model = modelOf(info);
            info.operations = new Binding.Table(info, model, model == null ? 0 : linkOf(info, model));
        } finally {
            thread.show();
        }
        return (Binding.Table) info.operations;
    }

    private static Model modelOf(ClassInfo info) {
        ClassInfo jdk = info.jdkAncestor();
        for (ClassInfo ancestor = jdk; ancestor != null; ancestor = ancestor.parent) {
            Model model = BY_CLASS.get(ancestor.name);
            // The program's own streams and formats are instrumented, and their JDK ancestors hold next to nothing.
            boolean isAbstract = java.lang.reflect.Modifier.isAbstract(jdk.type().getModifiers());
            if (model != null) {
                return isAbstract && (model == Model.STREAM || model == Model.CONTAINER) ? null : model;
            }
        }
        if (jdk != info || info.elementType != 0 || info.type().isHidden() || info.type().isEnum()) {
            return null;
        }
        return isView(info) ? Model.CONTAINER : isInert(info) ? null : Model.UNKNOWN;
    }

    /** Whether it is a view or an iterator of a collection. Each call finds out which collection that is. */
    private static boolean isView(ClassInfo info) {
        Class<?> type = info.type();
        boolean iterates = java.util.Iterator.class.isAssignableFrom(type) || Iterable.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type) || java.util.Enumeration.class.isAssignableFrom(type);
        return iterates && info.name.startsWith("java.util.") && linkOf(info, Model.CONTAINER) != 0;
    }

    private static boolean isInert(ClassInfo info) {
        for (String prefix : INERT) {
            if (info.name.startsWith(prefix)) {
                return true;
            }
        }
        return Map.Entry.class.isAssignableFrom(info.type()) || Throwable.class.isAssignableFrom(info.type());
    }

    private static long linkOf(ClassInfo info, Model model) {
        if (!model.standsForAnother() || info.name.equals("java.util.Properties")) {
            return 0;
        }
        for (String link : LINKS) {
            for (ClassInfo ancestor = info; ancestor != null; ancestor = ancestor.parent) {
                Field field = ancestor.isJdk ? ancestor.field(link) : null;
                if (field != null && field.type == 'L' && !field.isStatic && !field.descriptor.contains("Entry")
                        && !field.descriptor.contains("Node")) {
                    return field.offset;
                }
            }
        }
        return 0;
    }

    /** The object that another stands for: a view's collection, or a lock's synchroniser. */
    @DontInline
    static Object behind(Object object) {
        Object target = object;
        for (int i = 0; i < MAX_LINKS; i++) {
            long link = tableOf(ClassInfo.of(target.getClass())).behind;
            Object next = link == 0 ? null : Memory.UNSAFE.getReference(target, link);
            if (next == null) {
                break;
            }
            target = next;
        }
        return target;
    }

    /** Whether a synchronised wrapper stands between an object and the one behind it. */
    static boolean passesMonitor(Object object) {
        Object target = object;
        for (int i = 0; i < MAX_LINKS && target != null; i++) {
            Binding.Table table = tableOf(ClassInfo.of(target.getClass()));
            if (table.behind == 0 || table.model == Model.SYNCHRONIZED_CONTAINER) {
                return table.behind != 0;
            }
            target = Memory.UNSAFE.getReference(target, table.behind);
        }
        return false;
    }

    static Model modelOf(Object object) {
        return tableOf(ClassInfo.of(object.getClass())).model;
    }

    static Operation ofStatic(Site site) {
        switch (site.owner) {
            case "java.util.concurrent.locks.LockSupport":
                return ThreadOperation.UNPARK;
            case "java.nio.file.Files":
                return StreamOperation.of(site.name);
            case "java.util.concurrent.CompletableFuture":
                return ObjectOperation.ofExecutor(site);
            case "java.lang.System":
                return site.name.equals("exit") ? ChannelOperation.EXIT : ObjectOperation.IDENTITY_HASH;
            default:
                ClassInfo owner = site.owner.startsWith("java.") ? null : site.loadOwner(ThreadState.current());
                boolean isOwn = owner != null && !Thread.class.isAssignableFrom(owner.type());
                return isOwn ? null : ThreadOperation.ofStatic(site);
        }
    }

    static boolean isInterruptible(Operation operation, Site site) {
        boolean timed = site.descriptor.contains("TimeUnit");
        if (operation instanceof ThreadOperation) {
            return operation == ThreadOperation.SLEEP || operation == ThreadOperation.JOIN;
        }
        if (operation instanceof QueueOperation) {
            return timed || site.name.equals("put") || site.name.equals("take");
        }
        boolean synchronises = operation instanceof LockOperation || operation instanceof CounterOperation;
        return operation == ChannelOperation.AWAIT || synchronises && (timed || site.name.endsWith("Interruptibly")
                || site.name.equals("await") || site.name.equals("acquire"));
    }

    static boolean startsWithAny(String name, String... prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
