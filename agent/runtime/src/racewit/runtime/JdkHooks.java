package racewit.runtime;

import java.util.Arrays;
import java.util.Map;

/** What the agent's patches inside the JDK call. They run from the JVM's first moments on. */
public final class JdkHooks {
    private JdkHooks() {
    }

    public static void hide() {
        Actor actor = Actor.current();
        if (actor != null) {
            actor.hide();
        }
    }

    public static void show() {
        Actor actor = Actor.current();
        if (actor != null) {
            actor.show();
        }
    }

    public static void fork(Object thread, int id) {
        Actor actor = Actor.visible();
        if (actor != null) {
            Threads.fork(actor, (Thread) thread, Sites.get(id));
        }
    }

    public static void endThread(int id) {
        Actor actor = Actor.current();
        if (actor != null && !actor.hasEnded && actor.scope == null) {
            Threads.end(actor, Sites.get(id));
        }
    }

    public static void uncaught(Object failure) {
        Actor actor = Actor.visible();
        if (actor != null) {
            Troubles.uncaught(actor, (Throwable) failure);
        }
    }

    public static void exits(int status) {
        Actor actor = Actor.visible();
        if (actor != null) {
            Troubles.exit(actor, status);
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
        if (Actor.visible() != null) {
            Call.begin(receiver, null, null, 0, id);
        }
    }

    public static void exit(int id) {
        Actor actor = Actor.visible();
        if (actor != null && actor.call != null && actor.call.site.id == id) {
            actor.call.returned(null);
        }
    }

    /** The program is about to call some method of this object, or of the first of these arguments. */
    public static void indirect(Object first) {
        Object receiver = first instanceof Object[] arguments && arguments.length > 0 ? arguments[0] : first;
        Actor actor = receiver == null ? null : Actor.visible();
        if (actor != null && ClassInfo.of(receiver.getClass()).synchronises) {
            actor.indirectReceiver = Shadows.of(receiver).id;
        }
    }

    public static void beginIndirect(Object receiver, Object first, Object second, long number, int id) {
        Actor actor = Actor.current();
        if (actor != null && actor.indirectReceiver != 0) {
            Call.beginIndirect(receiver, first, second, number, id);
        }
    }

    /** The token of the call that began at this site, if one is running. */
    public static Object running(int id) {
        Actor actor = Actor.current();
        Call call = actor == null ? null : actor.call;
        return call != null && call.site.id == id && actor.mayUnwind() ? call : null;
    }

    /** The modelled call that is running takes effect here. */
    public static void point(Object subject, int family) {
        Actor actor = Actor.visible();
        Call call = actor == null ? null : actor.call;
        if (call != null && familyOf(call.binding.operation) == family) {
            call.binding.operation.point(call, subject);
        }
    }

    /** The agent's {@code patches.rs} has the same numbers. */
    private static int familyOf(Operation operation) {
        return operation instanceof ContainerOperation ? 0 : operation instanceof QueueOperation ? 1
                : operation instanceof MapOperation ? 2 : -1;
    }

    public static void hashed(int hash) {
        Actor actor = Actor.visible();
        if (actor != null && actor.call != null && actor.call.binding.operation instanceof MapOperation) {
            MapOperation.hashed(actor.call, hash);
        }
    }

    /** An executor is about to run a task. */
    public static void task(Object task) {
        Actor actor = Actor.visible();
        if (actor != null && task != null && Agent.recording) {
            actor.log.add(Records.TASK, null, 0, 0, 0, Tests.identityOf(task), ObjectOperation.taskId(task), 0);
        }
    }

    /** Gives the exception the name of the method that the program called, not that of the agent's check. */
    public static void nullPointer(Object failure) {
        Actor actor = Actor.current();
        Site site = actor == null ? null : actor.callOnNull;
        if (site != null) {
            actor.callOnNull = null;
            String message = ((NullPointerException) failure).getMessage();
            long field = Memory.offsetOf(NullPointerException.class, "extendedMessage");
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
            if (!field.getName().startsWith("racewit$")) {
                kept[count++] = field;
            }
        }
        return Arrays.copyOf(kept, count);
    }
}
