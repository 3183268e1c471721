package racewit.runtime.jdk;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;

/**
 * The containers that a running call has passed to the JDK. Each method of theirs that the JDK then runs is a step at
 * that call's site, under whatever locks are held by then.
 */
public final class Passed {
    /** So many of a call's variable arguments are looked at. */
    private static final int MAX_ARGUMENTS = 8;

    private final ProgramThread thread;
    private final Site site;
    private final Passed outer;
    private Object first;
    private Object second;

    /** The latest such method, which lasts until the next, and the call that stands for all on a concurrent one. */
    private Call latest;
    private Call concurrent;

    private Passed(ProgramThread thread, Site site) {
        this.thread = thread;
        this.site = site;
        outer = thread.passed;
    }

    /** Gives null if neither argument is a container. */
    @DontInline
    public static Passed begin(Object one, Object other, int id) {
        ProgramThread thread = ProgramThread.at(id);
        Object first = thread == null ? null : containerIn(one);
        Object second = thread == null || other == one ? null : containerIn(other);
        if (first == null && second == null) {
            return null;
        }
        Passed passed = new Passed(thread, Sites.get(id));
        passed.first = passed.adopt(first);
        passed.second = passed.adopt(second);
        thread.passed = passed;
        return passed;
    }

    private static Object containerIn(Object argument) {
        if (argument instanceof Object[] arguments) {
            for (int i = 0; i < Math.min(arguments.length, MAX_ARGUMENTS); i++) {
                if (isContainer(arguments[i])) {
                    return arguments[i];
                }
            }
        }
        return isContainer(argument) ? argument : null;
    }

    private static boolean isContainer(Object object) {
        Model model = object == null || object instanceof String ? null : Models.modelOf(object);
        return model == Model.CONTAINER || model == Model.SYNCHRONIZED_CONTAINER || model == Model.KEY_SET
                || model == Model.CONCURRENT_VIEW || model != null && model.isConcurrentCollection();
    }

    /** Gives the plain container behind an argument, if there is one. */
    private Object adopt(Object argument) {
        Object target = argument == null ? null : Models.behind(argument);
        Model model = target == null ? null : Models.modelOf(target);
        if (model != null && model.isConcurrentCollection() && concurrent == null) {
            concurrent = Call.begin(argument, null, null, 0, site.id);
        }
        return model == Model.CONTAINER ? target : null;
    }

    boolean has(Object container) {
        return container == first || container == second;
    }

    /** A method of some container has begun. */
    @DontInline
    public void reach(Object container, int id) {
        thread.hide();
        Object target = Models.behind(container);
        boolean isPassed = has(target) && Models.modelOf(container) == Model.CONTAINER;
        Binding binding = isPassed && !Models.passesMonitor(container) ? Binding.of(thread, Sites.get(id), container)
                : null;
        thread.show();
        Call running = thread.call;
        if (binding == null || !(binding.operation instanceof ContainerOperation operation)
                || running != null && running != latest && running.base == target && !running.calledBack
                || isOnlyAHint(Sites.get(id))) {
            return;
        }
        endLatest();
        if (!operation.skips(thread, site, binding.receiver, container, null, 0)) {
            latest = new Call(thread, site, operation.forArgument(binding, site), container, null, null, 0).open();
        }
    }

    /** A copy asks for the size to make room, and then reads what there is, with or without that lock. */
    private boolean isOnlyAHint(Site method) {
        return method.name.equals("size") && thread.monitors.isInJdkSection();
    }

    /** The latest method has returned by now, unless the program has been called back from it. */
    void endLatest() {
        Call ended = latest;
        latest = null;
        if (ended != null && ended == thread.call) {
            ended.returned(null);
        }
    }

    @DontInline
    public void end() {
        endLatest();
        if (concurrent != null) {
            concurrent.returned(null);
        }
        first = null;
        second = null;
        thread.passed = outer;
    }

    /** An exception has ended the calls that this method made. */
    public static void thrown(ProgramThread thread, int method) {
        if (thread.passed != null && thread.passed.site.method == method) {
            thread.passed.end();
        }
    }
}
