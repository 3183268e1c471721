package racewit.runtime.jdk;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Flags;

/** One running call to a modelled method. */
public final class Call {
    final ProgramThread thread;
    public final Site site;
    public final Binding binding;
    Object receiver;
    /** Among its arguments: the first reference, the second (for replace, the last), and the first int or long. */
    Object first;
    Object second;
    final long number;

    /** The running call that called back into the code that made this one. */
    Call outer;
    /** The opening step; the closing one is the next. */
    int visit;
    boolean calledBack;
    boolean hides;
    /** The primitive that it returned. */
    public long result;

    /** What it is about: the object, its shadow, its name in the trace, and the part of it. */
    Object base;
    Shadow shadow;
    int name;
    long slot;
    /** The operation's own notes. */
    long old;
    boolean reached;
    Object state;
    /** The monitor that the JDK has taken for it. */
    Object monitor;

    private boolean locked;
    private boolean resumed;

    Call(ProgramThread thread, Site site, Binding binding, Object receiver, Object first, Object second, long number) {
        this.thread = thread;
        this.site = site;
        this.binding = binding;
        this.receiver = receiver;
        this.first = first;
        this.second = second;
        this.number = number;
    }

    /** Begins a call, and gives null if it is not modelled. */
    @DontInline
    public static Call begin(Object receiver, Object first, Object second, long number, int id) {
        try {
            return bind(receiver, first, second, number, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    /**
     * Whether its methods are modelled whoever calls them. Any name can lead to a method that the program's class
     * inherits, and the JDK has no use of its own for a latch, a semaphore or a concurrent collection but to hand
     * something over. Hash maps are the exception, as its caches.
     */
    public static boolean isModelledInside(Object receiver) {
        ClassInfo info = ClassInfo.peek(receiver.getClass());
        return info != null && !info.isJdk || receiver instanceof java.util.Collection
                || receiver instanceof java.util.SortedMap
                || receiver instanceof java.util.concurrent.CountDownLatch
                || receiver instanceof java.util.concurrent.Semaphore;
    }

    /** A method has begun, on such an object or after the program announced an indirect call. */
    @DontInline
    public static void beginIndirect(Object receiver, Object first, Object second, long number, int id) {
        ProgramThread thread = ProgramThread.visible();
        boolean isFromProgram = thread != null && (thread.call == null || thread.call.calledBack);
        if (isFromProgram && (isModelledInside(receiver) || Shadows.of(receiver).id == thread.indirectReceiver)) {
            thread.indirectReceiver = 0;
            begin(receiver, first, second, number, id);
        }
    }

    @ForceInline
    private static Call bind(Object receiver, Object first, Object second, long number, int id) {
        ProgramThread thread = ProgramThread.at(id);
        if (thread == null) {
            return null;
        }
        Site site = Sites.get(id);
        Binding binding = Binding.of(thread, site, receiver);
        if (binding == null || binding.operation == null || binding.operation instanceof ContainerOperation container
                && container.isDoneAtOnce(thread, site, binding.receiver, receiver, first, number)) {
            return null;
        }
        if (binding.operation instanceof ContainerOperation container) {
            binding = container.through(binding, site, receiver);
        }
        return new Call(thread, site, binding, receiver, first, second, number).open();
    }

    @DontInline
    Call open() {
        Operation operation = binding.operation;
        if (!operation.locate(this)) {
            return null;
        }
        thread.interruptCall();
        thread.log.keepCounting();
        visit = thread.visitTwice(site);
        Scheduling.before(thread, site, visit, shadow,
                operation instanceof MemoryOperation ? slot : Scheduler.ANY_SLOT);
        if (shadow != null) {
            shadow.touch(thread, base, slot);
        }
        outer = thread.call;
        thread.call = this;
        thread.quickNumber = ThreadState.SLOW;
        operation.before(this);
        if (thread.isSteered() && operation.opens()) {
            Scheduling.get().mayBlock(thread, site, visit);
        }
        return this;
    }

    @DontInline
    void callBack() {
        calledBack = true;
        binding.operation.calledBack(this);
        Scheduling.after(thread, site, visit);
        thread.refresh();
    }

    /** For a call that holds nothing as it ends: its closing step can wait for its turn like any other. */
    void resume() {
        resumed = true;
        Scheduling.before(thread, site, closingVisit(), shadow, Scheduler.ANY_SLOT);
    }

    /** No error may come out of here: the call may have taken a lock, which the program would then never release. */
    @DontInline
    public void returned(Object reference) {
        try {
            if (unwindTo(thread, this)) {
                binding.operation.after(this, reference);
                close();
                thread.log.flushIfDue();
            }
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            Agent.exhausted = true;
            Agent.recording = false;
        }
    }

    /** An exception has reached a handler in this method, or its end: the method's running call has thrown. */
    public static void thrown(ProgramThread thread, int method, Object exception) {
        while (thread.call != null && thread.call.site.method == method) {
            Call call = thread.call;
            try {
                call.binding.operation.failed(call);
                if (exception instanceof InterruptedException && call.binding.interruptible) {
                    Threads.unblocked(thread, call.lateness(), call.site, call.closingVisit(), true);
                }
            } finally {
                call.close();
            }
            // A recursive method may have an earlier call that is still running.
            if (thread.call == null || thread.call.site.id != call.site.id - 1) {
                break;
            }
        }
    }

    /** Drops the calls above this one, whose ends were missed. Gives false if this one has been dropped itself. */
    private static boolean unwindTo(ProgramThread thread, Call call) {
        Call running = thread.call;
        while (running != null && running != call) {
            running = running.outer;
        }
        while (running != null && thread.call != call) {
            thread.call.close();
        }
        return running != null;
    }

    private void close() {
        unlock();
        if (hides) {
            thread.show();
        }
        thread.call = outer;
        thread.refresh();
        // The caller's frame keeps this as a token, and must not keep the program's objects alive through it.
        receiver = null;
        first = null;
        second = null;
        base = null;
        shadow = null;
        state = null;
        monitor = null;
        binding.operation.closed();
        Scheduling.after(thread, site, calledBack ? visit + 1 : visit);
    }

    /** Keeps the traced code inside the call from being recorded, since the model stands for it. */
    void hideInside() {
        hides = true;
        thread.hide();
    }

    /** The object behind the receiver: a view's collection, or a lock's synchroniser. */
    Object target() {
        return Models.behind(receiver);
    }

    @DontInline
    void about(Object object) {
        ClassInfo info = ClassInfo.of(object.getClass());
        base = object;
        shadow = Shadows.of(object, info);
        name = info.nameId();
    }

    /** Keeps other threads' records on the object out until the call ends or calls back. */
    @DontInline
    void lock() {
        if (!locked) {
            shadow.lock(thread);
            locked = true;
        }
    }

    void unlock() {
        if (locked) {
            locked = false;
            shadow.unlock(thread);
        }
    }

    /** Notes, once, that the object is used in this way, so that the reader keeps the state to allow for it. */
    void ask(long question) {
        thread.log.ask(shadow, question);
    }

    boolean isAsked(long question) {
        return shadow.extrasIfAny() != null && (shadow.extras().asked & question) != 0;
    }

    int closingVisit() {
        return calledBack ? visit + 1 : visit;
    }

    int lateness() {
        return calledBack && !resumed ? Flags.LATE : 0;
    }

    /** Logs a record on the object, now, as part of the step that the call is in. */
    @DontInline
    void log(int head, long part, long value, long bound) {
        thread.log.now();
        logInPlace(head, part, value, bound);
    }

    /** Likewise, with no new stamp unless the caller has asked for one. */
    @ForceInline
    void logInPlace(int head, long part, long value, long bound) {
        thread.log.sampleStack(site, closingVisit())
                .add(head | lateness(), site, closingVisit(), shadow.id, name, part, value, bound);
    }

    void log(int head, long part) {
        log(head, part, 0, 0);
    }

    /** Logs that a blocking call has returned without an interrupt. */
    void unblocked() {
        unlock();
        if (binding.interruptible) {
            Threads.unblocked(thread, lateness(), site, closingVisit(), false);
        }
    }
}
