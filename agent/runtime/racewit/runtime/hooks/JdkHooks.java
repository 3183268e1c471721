package racewit.runtime.hooks;

import java.util.Arrays;
import java.util.Map;
import racewit.runtime.jdk.Call;
import racewit.runtime.jdk.ChildProcesses;
import racewit.runtime.jdk.Console;
import racewit.runtime.jdk.MapOperation;
import racewit.runtime.jdk.Models;
import racewit.runtime.jdk.NestedThreads;
import racewit.runtime.jdk.ObjectOperation;
import racewit.runtime.jdk.Operation;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.jdk.QueueOperation;
import racewit.runtime.jdk.Tests;
import racewit.runtime.jdk.Threads;
import racewit.runtime.record.Troubles;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Families;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Records;

/** What the agent's patches inside the JDK call. They run from the JVM's first moments on. */
public final class JdkHooks {
    private JdkHooks() {
    }

    public static void hide() {
        ThreadState thread = Agent.live ? ThreadState.current() : null;
        if (thread != null) {
            thread.hide();
        }
    }

    public static void show() {
        ThreadState thread = Agent.live ? ThreadState.current() : null;
        if (thread != null) {
            thread.show();
        }
    }

    /** These two go around a call that is the program's behaviour, though its caller may not be. */
    public static void suspendHiding() {
        ProgramThread thread = ProgramThread.current();
        if (thread != null) {
            thread.suspendedHiding = thread.swapHidden(0);
        }
    }

    public static void resumeHiding() {
        ProgramThread thread = ProgramThread.current();
        if (thread != null) {
            thread.swapHidden(thread.suspendedHiding);
        }
    }

    /** These two go around a method that writes to a stream. The second cannot be given its receiver. */
    public static void enterStream(Object stream) {
        ProgramThread thread = Agent.live ? ProgramThread.current() : null;
        if (thread != null && (thread.consoleDepth > 0 || Console.is(stream)) && thread.consoleDepth++ == 0) {
            thread.hide();
        }
    }

    public static void leaveStream() {
        ProgramThread thread = Agent.live ? ProgramThread.current() : null;
        if (thread != null && thread.consoleDepth > 0 && --thread.consoleDepth == 0) {
            thread.show();
        }
    }

    /** The thread is about to act on an object's death. */
    public static void collected(int id) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null) {
            thread.log.now().add(Records.COLLECTED, Sites.get(id), 0, 0);
        }
    }

    public static void fork(Object javaThread, int id) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null) {
            Threads.fork(thread, (Thread) javaThread, Sites.get(id));
        }
    }

    public static void endThread(int id) {
        ProgramThread thread = ProgramThread.current();
        if (thread != null && !thread.hasEnded && thread.suspended == null) {
            Threads.end(thread, Sites.get(id));
        }
    }

    public static void uncaught(Object failure) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null) {
            Troubles.uncaught(thread, (Throwable) failure);
        }
    }

    public static void exits(int status) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null) {
            Troubles.exit(thread, status);
        }
    }

    /** Gives the environment for a process that is about to start. Null is this JVM's own. */
    public static Map<String, String> childEnvironment(String[] command, Map<String, String> environment) {
        hide();
        try {
            return ChildProcesses.environment(command, environment);
        } finally {
            show();
        }
    }

    public static void beforeShutdownHooks(int id) {
        if (Agent.live) {
            Threads.beforeShutdownHooks(Sites.get(id));
        }
    }

    /** A modelled method has begun, whoever called it. */
    public static void enter(Object receiver, int id) {
        if (ProgramThread.visible() != null) {
            Call.begin(receiver, null, null, 0, id);
        }
    }

    public static void exit(int id) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null && thread.call != null && thread.call.site.id == id) {
            thread.call.returned(null);
        }
    }

    /** The program is about to call some method of this object, or of the first of these arguments. */
    public static void indirect(Object first) {
        Object receiver = first instanceof Object[] arguments && arguments.length > 0 ? arguments[0] : first;
        ProgramThread thread = receiver == null ? null : ProgramThread.visible();
        Object target = thread == null ? null : Models.unwrapped(receiver);
        if (target != null && ClassInfo.of(target.getClass()).synchronises) {
            thread.indirectReceiver = Shadows.of(target).id;
        }
    }

    public static void beginIndirect(Object receiver, Object first, Object second, long number, int id) {
        ProgramThread thread = ProgramThread.current();
        if (thread != null && (thread.indirectReceiver != 0 || Call.isModelledInside(receiver))) {
            Call.beginIndirect(receiver, first, second, number, id);
        }
    }

    /** The token of the call that began at this site, if one is running. */
    public static Object running(int id) {
        ProgramThread thread = ProgramThread.current();
        Call call = thread == null ? null : thread.call;
        return call != null && call.site.id == id && thread.mayUnwind() ? call : null;
    }

    /** The modelled call that is running takes effect here. */
    public static void point(Object subject, int family) {
        ProgramThread thread = ProgramThread.visible();
        Call call = thread == null ? null : thread.call;
        if (call != null && familyOf(call.binding.operation) == family) {
            call.binding.operation.point(call, subject);
        }
    }

    private static int familyOf(Operation operation) {
        return operation instanceof QueueOperation ? Families.QUEUE
                : operation instanceof MapOperation ? Families.MAP : -1;
    }

    public static void hashed(int hash) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null && thread.call != null && thread.call.binding.operation instanceof MapOperation) {
            MapOperation.hashed(thread.call, hash);
        }
    }

    /** A method that returns what a class's initialiser has made is about to. */
    public static void initialised(Object type, int id) {
        ProgramThread thread = ProgramThread.visible();
        if (thread != null && type instanceof Class<?> used) {
            NestedThreads.useByReflection(thread, Sites.get(id), used);
        }
    }

    /** An executor is about to run a task. */
    public static void task(Object task, int id) {
        ProgramThread thread = task == null ? null : ProgramThread.visible();
        Site site = thread == null ? null : Sites.get(id);
        int visit = thread == null ? 0 : thread.visit(site);
        if (thread != null && site.isWatched) {
            Scheduling.before(thread, site, visit, null, 0);
            Scheduling.after(thread, site, visit);
        }
        if (thread != null && Agent.recording) {
            thread.log.add(Records.TASK, site, visit, 0, 0, Tests.identityOf(task), ObjectOperation.taskId(task), 0);
        }
    }

    /** Gives the exception the name of the method that the program called, not that of the agent's check. */
    public static void nullPointer(Object failure) {
        ProgramThread thread = ProgramThread.current();
        Site site = thread == null ? null : thread.callOnNull;
        if (site != null) {
            thread.callOnNull = null;
            String message = ((NullPointerException) failure).getMessage();
            long field = Values.offsetOf(NullPointerException.class, "extendedMessage");
            if (message != null && field != 0) {
                Memory.UNSAFE.putReference(failure, field, message.replace("Object.getClass()", site.callText()));
            }
        }
    }

    /** Keeps the fields that the agent adds from reflection. */
    public static java.lang.reflect.Field[] withoutOurs(java.lang.reflect.Field[] fields) {
        java.lang.reflect.Field[] kept = fields.clone();
        int count = 0;
        for (java.lang.reflect.Field field : fields) {
            if (!field.getName().startsWith(Names.FIELDS)) {
                kept[count++] = field;
            }
        }
        return Arrays.copyOf(kept, count);
    }
}
