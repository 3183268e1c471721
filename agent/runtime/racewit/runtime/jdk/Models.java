package racewit.runtime.jdk;

import java.util.HashMap;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.ModelledClasses;
import racewit.runtime.vm.Native;

/** Finds the model of a class, which is that of its nearest ancestor that has one. */
public final class Models {
    private static final Map<String, Model> BY_CLASS = new HashMap<>();
    /** The fields by which views, iterators, wrappers and locks reach the object that they stand for. */
    private static final String[] LINKS = {"sync", "this$0", "this$1", "root", "parent", "m", "c", "map", "val$c", "i"};
    private static final int MAX_LINKS = 8;
    static {
        add(Model.LOCK, ModelledClasses.LOCK);
        add(Model.READ_LOCK, ModelledClasses.READ_LOCK);
        add(Model.STAMPED_LOCK, ModelledClasses.STAMPED_LOCK);
        add(Model.SYNCHRONIZER, ModelledClasses.SYNCHRONIZER);
        add(Model.LATCH, ModelledClasses.LATCH);
        add(Model.SEMAPHORE, ModelledClasses.SEMAPHORE);
        add(Model.ATOMIC, ModelledClasses.ATOMIC);
        add(Model.ATOMIC_ARRAY, ModelledClasses.ATOMIC_ARRAY);
        add(Model.FIELD_UPDATER, ModelledClasses.FIELD_UPDATER);
        add(Model.VAR_HANDLE, ModelledClasses.VAR_HANDLE);
        add(Model.UNSAFE, ModelledClasses.UNSAFE);
        add(Model.REFLECTED_FIELD, ModelledClasses.REFLECTED_FIELD);
        add(Model.ADDER, ModelledClasses.ADDER);
        add(Model.PHASER, ModelledClasses.PHASER);
        add(Model.FUTURE, ModelledClasses.FUTURE);
        add(Model.PROMISE, ModelledClasses.PROMISE);
        add(Model.MAP, ModelledClasses.MAP);
        add(Model.KEY_SET, ModelledClasses.KEY_SET);
        add(Model.QUEUE, ModelledClasses.QUEUE);
        add(Model.LOCK_FREE_QUEUE, ModelledClasses.LOCK_FREE_QUEUE);
        add(Model.CONCURRENT_VIEW, ModelledClasses.CONCURRENT_VIEW);
        add(Model.CONCURRENT_CONTAINER, ModelledClasses.CONCURRENT_CONTAINER);
        add(Model.CONTAINER, ModelledClasses.CONTAINER);
        add(Model.SYNCHRONIZED_CONTAINER, ModelledClasses.SYNCHRONIZED_CONTAINER);
        add(Model.THREAD, ModelledClasses.THREAD);
        add(Model.RUNTIME, ModelledClasses.RUNTIME);
        add(Model.EXECUTOR, ModelledClasses.EXECUTOR);
        add(Model.STREAM, ModelledClasses.STREAM);
        add(Model.REFERENCE_QUEUE, ModelledClasses.REFERENCE_QUEUE);
        add(Model.SECURE_RANDOM, ModelledClasses.SECURE_RANDOM);
        add(Model.UNKNOWN, ModelledClasses.UNKNOWN);
    }

    private Models() {
    }

    private static void add(Model model, String names) {
        String prefix = "";
        for (String name : names.split(" ")) {
            int dot = name.lastIndexOf('.');
            prefix = dot == 0 ? prefix : name.substring(0, dot);
            BY_CLASS.put(prefix + name.substring(dot), model);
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
        if (Map.Entry.class.isAssignableFrom(info.type())) {
            return Model.ENTRY;
        }
        return isView(info) ? Model.CONTAINER : mayHoldData(info) ? Model.UNKNOWN : null;
    }

    /** Whether it is a view or an iterator of a collection. Each call finds out which collection that is. */
    private static boolean isView(ClassInfo info) {
        Class<?> type = info.type();
        boolean iterates = java.util.Iterator.class.isAssignableFrom(type) || Iterable.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type) || java.util.Enumeration.class.isAssignableFrom(type);
        return iterates && info.name.startsWith("java.util.") && linkOf(info, Model.CONTAINER) != 0;
    }

    /** Of the concurrent classes and of streams, all that matters is traced. */
    private static boolean mayHoldData(ClassInfo info) {
        return !Native.isSelfContained(info.name) && !info.synchronises && !info.name.startsWith("java.util.stream.")
                && !Throwable.class.isAssignableFrom(info.type()) && !java.lang.reflect.Proxy.isProxyClass(info.type());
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

    /** The collection that a plain wrapper passes its calls on to, or else the object itself. */
    public static Object unwrapped(Object object) {
        return modelOf(object) == Model.CONTAINER ? behind(object) : object;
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

    /** Whether a call to a synchronised container, or to a view of one, takes this monitor. */
    static boolean isGuardedBy(Object container, Object monitor) {
        Object target = container;
        for (int i = 0; i < MAX_LINKS && target != null; i++) {
            Binding.Table table = tableOf(ClassInfo.of(target.getClass()));
            if (target == monitor || table.mutex != 0 && Memory.UNSAFE.getReference(target, table.mutex) == monitor) {
                return true;
            }
            target = table.behind == 0 ? null : Memory.UNSAFE.getReference(target, table.behind);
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
                return ObjectOperation.STEP;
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
