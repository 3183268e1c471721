package racewit.runtime.jdk;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.LogicalThread;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.Records;

/**
 * Class initialisers and tests, which are logical threads of their own, and a logical thread's first use of each class.
 */
public final class NestedThreads {
    private NestedThreads() {
    }

    /** The instruction at this site is about to initialise a class, unless that has happened. */
    @DontInline
    public static void use(int id) {
        try {
            ProgramThread thread = ProgramThread.at(id);
            if (thread != null) {
                use(thread, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    private static void use(ProgramThread thread, Site site) {
        if (site.initialised == null && !resolve(thread, site)) {
            return;
        }
        if (site.ignored || thread.logical.hasUsed(site.useIndex)) {
            return;
        }
        int visit = thread.step(site);
        Scheduling.before(thread, site, visit, null, 0);
        thread.log.now().sampleStack(site, visit);
        long target = site.initialised[0].statics().id;
        for (int i = site.initialised.length - 1; i >= 0; i--) {
            ClassInfo info = site.initialised[i];
            if (info.initialiser == thread) {
                noteCycle(thread, info);
            }
            if (!thread.logical.hasUsed(info.useIndex()) || info.initialiser == thread) {
                thread.logical.use(info.useIndex());
                info.statics().touch(thread, info.type());
                thread.log.add(Records.USE, site, visit, info.statics(), info.nameId(), 0, target);
            }
        }
        thread.lastUse = site;
        thread.lastUsePosition = thread.position();
        // Whatever comes next has waited for the initialiser, and must be stamped after it.
        thread.log.now();
        Scheduling.get().mayYetBlock(thread, site, visit);
    }

    /** Initialisers that need each other can deadlock, also where one thread has run them all. */
    private static void noteCycle(ProgramThread thread, ClassInfo running) {
        thread.log.note(Records.SHARED, 0, 0, running.statics().id, 0, 0, NoteFields.TOUCHED, 0);
    }

    /** The JDK hands the thread something of a class that is initialised, where no instruction names that class. */
    public static void useByReflection(ProgramThread thread, Site site, Class<?> type) {
        if (Memory.UNSAFE.shouldBeInitialized(type)) {
            ClassInfo running = ClassInfo.peek(type);
            if (running != null && running.initialiser == thread && !site.descriptor.contains("Z")) {
                noteCycle(thread, running);
                thread.log.add(Records.USE, site, 0, running.statics(), running.nameId(), 0, running.statics().id);
            }
            return;
        }
        ClassInfo target = ClassInfo.of(type);
        for (ClassInfo info = target; info != null && !info.isJdk; info = info.parent) {
            if (!thread.logical.hasUsed(info.useIndex()) && Native.hasInitialiser(info.name)) {
                thread.logical.use(info.useIndex());
                info.statics().touch(thread, info.type());
                thread.log.now().add(Records.USE, site, 0, info.statics(), info.nameId(), 0, target.statics().id);
                thread.log.now();
            }
        }
    }

    /** A thread that an initialiser starts has yet to wait for that initialiser. */
    static LogicalThread childOf(ProgramThread parent) {
        LogicalThread child = parent.logical.child();
        for (Suspended running = parent.suspended; running != null; running = running.outer) {
            if (running.initialised != null) {
                child.forgetUse(running.initialised.useIndex());
            }
        }
        return child;
    }

    private static boolean resolve(ProgramThread thread, Site site) {
        boolean namesField = !site.descriptor.isEmpty() && site.descriptor.charAt(0) != '(';
        Field field = namesField ? site.resolveField(thread) : null;
        ClassInfo target = field != null ? field.declaring : site.loadOwner(thread);
        if (target == null) {
            return false;
        }
        ClassInfo[] initialised = {target};
        for (ClassInfo info = target.parent; info != null && !info.isJdk; info = info.parent) {
            if (Native.hasInitialiser(info.name)) {
                initialised = Arrays.copyOf(initialised, initialised.length + 1);
                initialised[initialised.length - 1] = info;
            }
        }
        site.ignored = initialised.length == 1 && (target.isJdk || !Native.hasInitialiser(target.name));
        site.useIndex = site.ignored ? 0 : target.useIndex();
        site.initialised = initialised;
        return true;
    }

    /** An initialiser is the program's behaviour even where class loading or linking sets it off. */
    public static void beginInitialiser(ProgramThread thread, Site site) {
        ClassInfo info = site.loadOwner(thread);
        Suspended suspended = new Suspended(thread);
        if (info != null) {
            info.initialiser = thread;
            suspended.initialised = info;
            info.statics().touch(thread, info.type());
            thread.log.now().add(Records.INITIALISE, site, 0, info.statics(), info.nameId(), 0, 0);
            thread.logical.use(info.useIndex());
        } else {
            thread.log.add(Records.INITIALISE, site, 0, Shadow.reserveIds(1), Native.name(site.owner), 0, 0, 0);
        }
        suspended.method = site.method;
        Scheduling.get().began(thread, PlanCodes.INITIALISER, info != null ? info.name : site.owner);
    }

    public static void endInitialiser(ProgramThread thread, Site site) {
        if (thread.suspended != null && thread.suspended.method == site.method) {
            int visit = thread.step(site);
            Scheduling.before(thread, site, visit, null, 0);
            thread.log.now().add(Records.FINISH, site, visit, 0);
            Scheduling.after(thread, site, visit);
            thread.suspended.end();
        }
    }

    /** What a thread puts aside while it runs another logical thread. */
    static final class Suspended {
        /** The initialiser's method; 0 for a test. */
        int method;
        /** A test's descriptor, and how often more it has been said to begin than to end. */
        Object test;
        int repeats;
        Framework framework;
        String id;
        /** Whether it is a test that has no others inside, or is run by such a test as its subject. */
        boolean isLeaf;
        boolean isSubject;
        ClassInfo initialised;

        private final ProgramThread thread;
        private final Suspended outer;
        private final LogicalThread logical;
        private final Call call;
        private final Passed passed;
        private final int hidden;

        Suspended(ProgramThread thread) {
            this.thread = thread;
            outer = thread.suspended;
            isSubject = outer != null && (outer.isLeaf || outer.isSubject);
            logical = thread.logical;
            call = thread.call;
            passed = thread.passed;
            thread.passed = null;
            thread.suspended = this;
            thread.run(new LogicalThread());
            thread.call = null;
            hidden = thread.swapHidden(0);
        }

        void end() {
            Scheduling.get().ended(thread);
            if (initialised != null) {
                initialised.initialiser = null;
            }
            thread.suspended = outer;
            thread.run(logical);
            thread.call = call;
            thread.passed = passed;
            thread.swapHidden(hidden);
        }
    }
}
