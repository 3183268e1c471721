package racewit.runtime.jdk;

import java.util.LinkedHashMap;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.record.Ownership;
import racewit.runtime.record.Rereads;
import racewit.runtime.record.Stretch;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Offsets;
import racewit.runtime.vm.Parts;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** JDK objects that are one variable, a version: a query reads it, and a mutator reads and writes it in one step. */
public final class ContainerOperation implements Operation {
    private static final String[] MUTATORS = {
        "add", "put", "remove", "clear", "set", "push", "pop", "poll", "offer", "sort", "replace", "compute", "merge",
        "retain", "append", "insert", "delete", "reverse", "ensureCapacity", "trimToSize", "flip", "and", "or", "xor",
        "repeat", "roll", "load",
    };
    /** What changes a formatter, a matcher, a digest or a generator, though it looks like reading. */
    private static final String[] HIDDEN_MUTATORS = {
        "format", "parse", "apply", "find", "matches", "lookingAt", "reset", "region", "update", "digest", "next",
        "split",
    };
    private static final String[] QUERIES = {
        "get", "is", "has", "to", "size", "length", "equals", "hashCode", "compareTo", "contains", "capacity",
    };

    private final Model model;
    private final boolean changes;
    /** Whether it moves an entry of an access-ordered LinkedHashMap. */
    private final boolean reorders;
    private final boolean addsKey;
    private final Outcome outcome;

    private final Reach reach;
    private final boolean givesEntries;

    /** Whether it only ever replaces an element. */
    private final boolean sets;

    /** How much of the container a call is about. */
    private enum Reach { STRUCTURE, ELEMENT, WHOLE }

    /** How a mutator's result shows that it changed nothing. */
    private enum Outcome { NEVER, IF_FALSE, IF_NULL, IF_NOT_NULL, IF_NOT_CALLED }

    private ContainerOperation(Model model, Site site, boolean changes) {
        this.model = model;
        this.changes = changes;
        reorders = site.name.equals("get") || site.name.equals("getOrDefault");
        addsKey = changes && Models.startsWithAny(site.name, "put", "add", "compute", "merge");
        outcome = outcomeOf(site);
        reach = reachOf(site);
        givesEntries = site.name.endsWith("ntrySet");
        sets = site.signature.startsWith("set(ILjava/lang/Object;") || model == Model.ENTRY;
    }

    /** For a method that the JDK calls on an argument, of which only the name is known. */
    private ContainerOperation(ContainerOperation named) {
        model = named.model;
        changes = named.changes && !named.sets;
        reorders = named.reorders;
        addsKey = false;
        outcome = Outcome.NEVER;
        reach = named.reach == Reach.STRUCTURE ? Reach.STRUCTURE : Reach.WHOLE;
        givesEntries = false;
        sets = false;
    }

    Binding forArgument(Binding binding, Site site) {
        return new Binding(binding.receiver, new ContainerOperation(this), site);
    }

    private static Reach reachOf(Site site) {
        return switch (site.name) {
            case "size", "isEmpty", "containsKey", "keySet", "values", "entrySet", "subList", "iterator", "hasNext" ->
                    Reach.STRUCTURE;
            case "get", "set", "getOrDefault", "put", "putIfAbsent", "replace", "merge", "compute", "computeIfPresent",
                    "computeIfAbsent", "setValue" -> Reach.ELEMENT;
            default -> Reach.WHOLE;
        };
    }

    static Operation of(Model model, ClassInfo info, Site site) {
        if (model == Model.UNKNOWN) {
            boolean looks = Models.startsWithAny(site.name, QUERIES) && !site.name.startsWith("getAnd");
            return new ContainerOperation(model, site, !looks);
        }
        Class<?> type = info.type();
        if (java.nio.Buffer.class.isAssignableFrom(type)) {
            return ofBuffer(site);
        }
        boolean holdsElements = Iterable.class.isAssignableFrom(type) || java.util.Map.class.isAssignableFrom(type)
                || Models.tableOf(info).behind != 0 || CharSequence.class.isAssignableFrom(type)
                || java.util.BitSet.class.isAssignableFrom(type);
        boolean changes = changes(site.name) || !holdsElements && Models.startsWithAny(site.name, HIDDEN_MUTATORS);
        return new ContainerOperation(model, site, changes);
    }

    /** A buffer's variable is its position, limit and mark. Threads may use it at once by absolute indices. */
    private static Operation ofBuffer(Site site) {
        String name = site.name;
        boolean takesInt = site.descriptor.startsWith("(I");
        if (name.startsWith("get") || name.startsWith("put")) {
            boolean isAbsolute = takesInt && (name.startsWith("get") || !site.descriptor.startsWith("(I)"));
            return isAbsolute ? null : new ContainerOperation(Model.CONTAINER, site, true);
        }
        if (Models.startsWithAny(name, "capacity", "is", "array", "hasArray", "order", "address", "load", "force")) {
            return null;
        }
        boolean moves = takesInt && (name.equals("position") || name.equals("limit"))
                || Models.startsWithAny(name, "clear", "flip", "rewind", "mark", "reset", "compact", "append", "read");
        return takesInt && !moves ? null : new ContainerOperation(Model.CONTAINER, site, moves);
    }

    static boolean changes(String method) {
        return Models.startsWithAny(method, MUTATORS) && !method.equals("reversed");
    }

    private static Outcome outcomeOf(Site site) {
        boolean adds = site.name.startsWith("add");
        if (site.descriptor.endsWith("Z") && (adds || Models.startsWithAny(site.name, "remove", "retain"))) {
            return Outcome.IF_FALSE;
        } else if (site.name.startsWith("poll")
                || site.signature.equals("remove(Ljava/lang/Object;)Ljava/lang/Object;")) {
            return Outcome.IF_NULL;
        } else if (site.name.equals("putIfAbsent")) {
            return Outcome.IF_NOT_NULL;
        }
        return site.name.equals("computeIfAbsent") ? Outcome.IF_NOT_CALLED : Outcome.NEVER;
    }

    /** Whether the call needs no more than this. The JDK's own plain containers are not traced. */
    @ForceInline
    boolean isDoneAtOnce(ProgramThread thread, Site site, ClassInfo type, Object receiver, Object key, long number) {
        if (site.is(Traits.SYNCHRONISATION_ONLY)) {
            Model behind = Models.modelOf(Models.behind(receiver));
            return behind == null || !behind.isConcurrentCollection() || Models.passesMonitor(receiver);
        }
        if (givesEntries) {
            Elements.rememberMap(thread, Models.behind(receiver));
        }
        return thread.passed == null && skips(thread, site, type, receiver, key, number);
    }

    /**
     * The fast path for a plain container: at a hot site if this thread owns it or only looks, and at any step that is
     * no checkpoint in a replay that is not recorded. Gives whether it was taken.
     */
    @ForceInline
    boolean skips(ProgramThread thread, Site site, ClassInfo type, Object receiver, Object key, long number) {
        if (model != Model.CONTAINER || (Agent.neverRecords() ? !thread.isFreeAt(site, 2)
                : site.credit > 0 && site.sharedCredit > 0 || thread.quickNumber == ThreadState.SLOW
                || thread.isDueToLog())) {
            return false;
        }
        Object target = Models.tableOf(type).behind == 0 ? receiver : Models.behind(receiver);
        ClassInfo info = target == receiver ? type : ClassInfo.of(target.getClass());
        boolean hashesKey = addsKey && key != null && target instanceof java.util.HashMap
                && ClassInfo.of(key.getClass()).hashesByIdentity();
        if (hashesKey || Models.tableOf(info).model != Model.CONTAINER
                || target != receiver && Models.tableOf(type).isWrapper && Models.passesMonitor(receiver)) {
            return false;
        }
        if (Agent.neverRecords()) {
            thread.visitTwice(site);
            return true;
        }
        int card = Ownership.cardOf(thread, site, target, info);
        if (card != 0) {
            boolean writes = changes && !sets || isReordered(target);
            Ownership.remember(thread, site, thread.visitTwice(site), card, ~thread.flagsAt(site), writes);
            return true;
        }
        Shadow shadow = info.shadowOffset > 0 ? Shadows.of(target, info) : thread.standInOf(target, site.id).shadow();
        boolean isFolded = shadow.owner == Shadow.SHARED && site.sharedCredit <= 0 && !changes && !isReordered(target)
                && folds(thread, site, thread.logical.visits.at(site.place) + 1, shadow,
                        partOf(type, receiver, target, key, number), thread.flagsAt(site), shadow.containerName(info));
        thread.visit(site, isFolded ? 2 : 0);
        return isFolded;
    }

    /** A plain wrapper or view around a synchronised wrapper takes that one's monitor. */
    Binding through(Binding binding, Site site, Object receiver) {
        if (model != Model.CONTAINER || !Models.passesMonitor(receiver)) {
            return binding;
        }
        return new Binding(binding.receiver, new ContainerOperation(Model.SYNCHRONIZED_CONTAINER, site, changes), site);
    }

    private boolean isReordered(Object target) {
        return reorders && isInAccessOrder(target);
    }

    private static boolean isInAccessOrder(Object target) {
        return target instanceof LinkedHashMap && Memory.UNSAFE.getBoolean(target, Offsets.ACCESS_ORDER);
    }

    /** Whether this monitor is the one that a call takes, or has taken. */
    boolean takes(Call call, Object monitor) {
        return model == Model.SYNCHRONIZED_CONTAINER
                && (call.monitor == null ? Models.isGuardedBy(call.receiver, monitor) : call.monitor == monitor);
    }

    boolean changesConcurrently(Call call) {
        return changes && isConcurrent(call);
    }

    @Override
    public boolean locate(Call call) {
        if (model == Model.UNKNOWN && call.thread.locks <= 0) {
            return false;
        }
        Object target = call.target();
        if (model == Model.ENTRY && target == call.receiver) {
            target = Elements.mapOf(call.thread, target);
            if (target == call.receiver) {
                return false;
            }
        }
        Model behind = target == call.receiver ? model : Models.modelOf(target);
        if (behind == null && model != Model.SYNCHRONIZED_CONTAINER) {
            return false;
        }
        call.about(target);
        call.state = behind;
        boolean isSet = call.receiver instanceof java.util.HashSet || call.receiver instanceof java.util.TreeSet;
        if (isSet && call.shadow.extrasIfAny() == null) {
            int name = call.shadow.containerName(call.binding.receiver);
            call.shadow.extras().nameId = name;
        }
        call.name = call.shadow.containerName(ClassInfo.of(target.getClass()));
        return true;
    }

    @Override
    public boolean opens() {
        return model != Model.SYNCHRONIZED_CONTAINER && (changes || model != Model.CONCURRENT_CONTAINER);
    }

    @Override
    public void before(Call call) {
        if (addsKey && call.base instanceof java.util.HashMap) {
            Inputs.settleKeyHash(call, call.first);
        }
        if (isConcurrent(call)) {
            call.lock();
        }
        if (isPerElement(call)) {
            if (changes) {
                ChannelOperation.CHANGE_WHOLE.before(call);
            }
        } else if (opens()) {
            call.old = call.base instanceof java.util.Map && changes && reach == Reach.ELEMENT ? sizeOf(call.base) : -1;
            call.reached = access(call, changes);
        }
    }

    /** A synchronised container has taken its monitor. */
    @Override
    public void point(Call call, Object monitor) {
        if (model == Model.SYNCHRONIZED_CONTAINER && call.monitor == null && monitor != null) {
            call.monitor = monitor;
            call.thread.monitors.hold(Shadows.of(monitor));
            call.thread.log.now().add(Records.ACQUIRE | call.lateness(), call.site, call.closingVisit(),
                    Shadows.of(monitor), Monitors.nameOf(monitor), Monitors.SLOT, 0);
            if (call.state != null) {
                access(call, changes);
            }
        }
    }

    @Override
    public void calledBack(Call call) {
        call.reached = false;
        if (model == Model.CONCURRENT_CONTAINER && !changes || isPerElement(call)) {
            call.calledBack = false;
            look(call);
            call.calledBack = true;
        }
        Operation.super.calledBack(call);
    }

    @Override
    public void after(Call call, Object result) {
        if (call.reached && changes && changedNothing(call, result)) {
            call.thread.log.add(Records.UNCHANGED, call.site, call.visit, 0);
        } else if (call.reached && changes && onlyReplaced(call, result)) {
            noteReplacement(call);
        }
        boolean unlogged = model == Model.SYNCHRONIZED_CONTAINER ? call.monitor == null : !opens();
        if (isPerElement(call) || unlogged && call.state != null || call.calledBack && isConcurrent(call)) {
            look(call);
        }
        failed(call);
    }

    @Override
    public void failed(Call call) {
        if (call.monitor != null) {
            call.thread.monitors.letGo(Shadows.of(call.monitor));
            call.thread.log.add(Records.RELEASE | call.lateness(), call.site, call.closingVisit(),
                    Shadows.of(call.monitor), Monitors.nameOf(call.monitor), Monitors.SLOT, 0);
        }
    }

    private void look(Call call) {
        if (isPerElement(call)) {
            ChannelOperation.observeWhole(call);
        } else {
            access(call, changes && model == Model.SYNCHRONIZED_CONTAINER);
        }
    }

    /** Logs the access, and gives whether it had to. */
    private boolean access(Call call, boolean mutates) {
        boolean writes = mutates || isReordered(call.base);
        int flags = call.thread.flagsAt(call.site)
                | (call.state == Model.CONTAINER ? 0 : call.state == Model.UNKNOWN ? Flags.SILENT : Flags.VOLATILE);
        int visit = call.closingVisit();
        if (!Agent.recording
                || Ownership.skipsCall(call.thread, call.site, visit, call.shadow, flags, writes && !sets)) {
            return false;
        }
        call.slot = partOf(call.binding.receiver, call.receiver, call.state == Model.CONTAINER ? call.base : null,
                call.first, call.number);
        if (!writes && call.state == Model.CONTAINER && call.shadow.owner == Shadow.SHARED
                && folds(call.thread, call.site, visit, call.shadow, call.slot, flags | call.lateness(), call.name)) {
            return false;
        }
        // Racing calls must take effect in the order of their records, or a replay would give them other results.
        boolean held = (isConcurrent(call) || call.state == Model.CONTAINER) && !call.calledBack;
        call.lock();
        int head = (writes ? Records.MUTATE : Records.QUERY) | flags | call.lateness();
        call.thread.log.access(head, call.site, visit, call.shadow, call.name, call.slot, 0, 0);
        if (!held) {
            call.unlock();
        }
        return true;
    }

    /** Whether a look at a shared container has gone into the thread's footprint. */
    @DontInline
    private static boolean folds(ProgramThread thread, Site site, int visit, Shadow shadow, long part, int flags,
            int name) {
        Stretch stretch = Stretch.ifLong(thread, site, 1);
        return Rereads.takeQuery(thread, site, visit, shadow, part, flags, name)
                || stretch != null && stretch.takesQuery(site, visit, shadow, part, flags, name);
    }

    /** The container behind the receiver is null unless it is a plain one. */
    private long partOf(ClassInfo type, Object receiver, Object container, Object key, long number) {
        if (reach == Reach.ELEMENT && container != null
                && (receiver instanceof java.util.Map || receiver instanceof java.util.List || model == Model.ENTRY)) {
            return Elements.of(type, receiver, container, key, number);
        }
        return reach == Reach.STRUCTURE || Models.tableOf(type).isOverKeys ? Parts.STRUCTURE : Parts.WHOLE;
    }

    private boolean onlyReplaced(Call call, Object result) {
        return call.slot > Parts.STRUCTURE && (sets || !isInAccessOrder(call.base)
                && (call.site.name.equals("put") ? result != null : call.old >= 0 && sizeOf(call.base) == call.old));
    }

    private static void noteReplacement(Call call) {
        ProgramThread thread = call.thread;
        thread.log.add(Records.REPLACED, call.site, call.visit, 0);
        if (call.shadow.owner == Shadow.SHARED && (call.shadow.extras().replacers & 1L << thread.number) == 0) {
            call.shadow.extras().replacers |= 1L << thread.number;
            thread.log.note(Records.ASKED, 0, 0, call.shadow.id, 0, thread.number, NoteFields.TO_REPLACE, 0);
        }
    }

    private boolean changedNothing(Call call, Object result) {
        switch (outcome) {
            case IF_FALSE:
                return call.result == 0;
            case IF_NULL:
                return result == null;
            case IF_NOT_NULL:
                return result != null;
            case IF_NOT_CALLED:
                return call.old >= 0 && sizeOf(call.base) == call.old;
            default:
                return false;
        }
    }

    /** A subclass's size() would be the program's code. */
    private static int sizeOf(Object map) {
        return ClassInfo.of(map.getClass()).isJdk ? ((java.util.Map<?, ?>) map).size() : -1;
    }

    private static boolean isConcurrent(Call call) {
        return call.state == Model.CONCURRENT_CONTAINER;
    }

    /** Whether this is a wrapper around a collection that is modelled per key or per element. */
    private static boolean isPerElement(Call call) {
        return call.state == Model.MAP || call.state == Model.QUEUE || call.state == Model.LOCK_FREE_QUEUE;
    }
}
