package racewit.runtime.jdk;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.CallTarget;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Traits;

/** What one method means on the instances of one class. */
public final class Binding extends CallTarget {
    /** Null if the method means nothing. */
    public final Operation operation;
    /** Whether the method throws InterruptedException. */
    final boolean interruptible;

    Binding(ClassInfo receiver, Operation operation, Site site) {
        super(receiver, operation == null);
        this.operation = operation;
        interruptible = operation != null && Models.isInterruptible(operation, site);
    }

    @Override
    protected boolean awaitsOthers() {
        return interruptible && operation != ThreadOperation.SLEEP;
    }

    @Override
    protected boolean takesReadLock() {
        return operation instanceof LockOperation lock && lock.mode != 0;
    }

    /** The binding for a call; null if the receiver is null or its class has no model. */
    @ForceInline
    static Binding of(ProgramThread thread, Site site, Object receiver) {
        Binding last = (Binding) site.target;
        if (site.is(Traits.STATIC)) {
            return last != null ? last : rebind(thread, site, null);
        }
        if (receiver == null) {
            return null;
        }
        ClassInfo info = ClassInfo.of(receiver.getClass());
        return last != null && last.receiver == info ? last : rebind(thread, site, info);
    }

    @DontInline
    private static Binding rebind(ProgramThread thread, Site site, ClassInfo receiver) {
        thread.hide();
        try {
            Binding binding = site.is(Traits.SYSTEM_CALL) ? new Binding(receiver, SystemCall.of(site), site)
                    : receiver == null ? new Binding(null, Models.ofStatic(site), site)
                    : Models.tableOf(receiver).bind(site);
            site.target = binding;
            return binding;
        } finally {
            thread.show();
        }
    }

    /** The bindings of one class. */
    static final class Table {
        /** Null if the class has none. */
        final Model model;
        /** The offset of the field that leads to the object behind an instance, or 0. */
        final long behind;
        /** For a synchronised wrapper, that of the field with its monitor. */
        final long mutex;
        /** For a part of a list, that of the field with its first index. */
        final long start;
        /** Whether it is one of the wrappers of {@code Collections}, and whether it is a view of a map's keys. */
        final boolean isWrapper;
        final boolean isOverKeys;
        /** Whether calls by the JDK's own code count. A wrapper may be around a concurrent collection. */
        private final boolean synchronises;

        private final ClassInfo info;
        private final Binding none;
        private final Map<String, Binding> bindings = new HashMap<>();
        private Set<String> overridden;

        Table(ClassInfo info, Model model, long behind) {
            this.info = info;
            this.model = model;
            this.behind = behind;
            boolean isView = behind != 0 && info.isJdk;
            mutex = isView ? Values.offsetOf(info.type(), "mutex") : 0;
            start = isView && info.name.endsWith("SubList") ? Values.offsetOf(info.type(), "offset") : 0;
            isWrapper = info.name.startsWith("java.util.Collections$");
            isOverKeys = isView && info.name.contains("Key");
            synchronises = model != null && model.synchronises() || model == Model.CONTAINER && isWrapper;
            none = new Binding(info, null, null);
        }

        Binding bind(Site site) {
            boolean counts = site.is(Traits.SYNCHRONISATION_ONLY) ? synchronises
                    : model != null || ObjectOperation.mayApply(site);
            if (!counts) {
                return none;
            }
            synchronized (this) {
                String signature = site.is(Traits.SUPER) ? site.superSignature() : site.signature;
                Binding binding = bindings.get(signature);
                if (binding == null) {
                    binding = new Binding(info, operation(site), site);
                    bindings.put(signature, binding);
                }
                return binding;
            }
        }

        /** The program's own methods are instrumented. Their calls to the JDK's, with super, are modelled. */
        private Operation operation(Site site) {
            if (site.is(Traits.SUPER) ? !site.owner.startsWith("java.") : isOverridden(site.signature)) {
                return null;
            }
            Operation general = ObjectOperation.of(info, site);
            return general != null || model == null ? general : model.operation(info, site);
        }

        private boolean isOverridden(String signature) {
            if (overridden == null) {
                overridden = new HashSet<>();
                for (ClassInfo own = info; own != null && !own.isJdk; own = own.parent) {
                    for (String method : Native.methods(own.type())) {
                        overridden.add(method);
                    }
                }
            }
            return overridden.contains(signature);
        }
    }
}
