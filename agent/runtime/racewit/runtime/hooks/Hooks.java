package racewit.runtime.hooks;

import java.lang.reflect.Array;
import java.time.Instant;
import java.util.UUID;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.jdk.Access;
import racewit.runtime.jdk.Call;
import racewit.runtime.jdk.Inputs;
import racewit.runtime.jdk.NestedThreads;
import racewit.runtime.jdk.Passed;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.jdk.RangeOperation;
import racewit.runtime.record.ArrayLoop;
import racewit.runtime.record.Stretch;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.CallTarget;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Records;

/**
 * What instrumented code calls around accesses, monitors, class uses and modelled calls. A hook before an
 * instruction gives a token, which the hook after it takes; the token is null when nothing is left to do.
 *
 * <p>The JIT inlines the hooks that mostly find nothing to do, and must not inline what they call if they do.
 */
public final class Hooks {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Hooks() {
    }

    /** Null if the site has not run yet, or the JVM is booting. */
    @ForceInline
    private static Site siteIfKnown(int id) {
        return Agent.live ? Sites.peek(id) : null;
    }

    public static Object getField(Object object, int id) {
        return field(object, id, false);
    }

    public static Object putField(Object object, int id) {
        return field(object, id, true);
    }

    private static Object field(Object object, int id, boolean writes) {
        Site site = siteIfKnown(id);
        if (site != null && site.ignored) {
            return null;
        }
        if (site != null && !Agent.neverRecords()) {
            return FastPaths.field(object, site, writes);
        }
        return site != null && site.field != null && FastPaths.onlyCounts(site) ? null : Access.field(object, site, id);
    }

    public static Object staticField(int id) {
        Site site = siteIfKnown(id);
        if (site != null && site.ignored) {
            return null;
        }
        if (site != null && !Agent.neverRecords()) {
            return FastPaths.staticField(site);
        }
        return site != null && site.field != null && FastPaths.onlyCounts(site) ? null : Access.staticField(site, id);
    }

    public static Object getElement(Object array, int index, int id) {
        return element(array, index, id, false);
    }

    public static Object putElement(Object array, int index, int id) {
        return element(array, index, id, true);
    }

    private static Object element(Object array, int index, int id, boolean writes) {
        Site site = siteIfKnown(id);
        if (site != null && !Agent.neverRecords()) {
            return FastPaths.element(array, index, site, writes);
        }
        return site != null && FastPaths.onlyCounts(site) ? null : Access.element(array, index, site, id);
    }

    /** Before an {@link ArrayLoop} comes this, then the next hook for each of its accesses, and then the third. */
    public static Object loop(int first, int stride, int bound, int comparison) {
        return ArrayLoop.begin(first, stride, bound, comparison);
    }

    public static Object loopAccess(Object token, Object array, int first, int stride, int id) {
        return token != null && ((ArrayLoop) token).add(array, first, stride, id) ? token : null;
    }

    public static Object enterLoop(Object token) {
        return token == null ? null : ((ArrayLoop) token).commit();
    }

    /** This comes after it. */
    public static void leaveLoop(Object token) {
        if (token != null) {
            ((ArrayLoop) token).end();
        }
    }

    /** These two stand in for instructions before the loop, where those must not throw. */
    public static int length(Object array) {
        return array == null ? 0 : Array.getLength(array);
    }

    public static Object row(Object array, int index) {
        return array instanceof Object[] rows && index >= 0 && index < rows.length ? rows[index] : null;
    }

    @ForceInline
    public static void accessed(Object token) {
        if (token instanceof Stretch stretch) {
            stretch.leave();
        } else if (token != null) {
            ((Access) token).end();
        }
    }

    public static void use(int id) {
        Site site = siteIfKnown(id);
        ThreadState thread = site == null || site.ignored ? null : ThreadState.current();
        if (site == null || !site.ignored && (thread == null || !thread.logical.hasUsed(site.useIndex))) {
            NestedThreads.use(id);
        }
    }

    public static void beginInitialiser(int id) {
        ProgramThread.at(id);
        ProgramThread thread = ProgramThread.current();
        if (thread != null && !thread.hasEnded) {
            NestedThreads.beginInitialiser(thread, Sites.get(id));
        }
    }

    public static void endInitialiser(int id) {
        ProgramThread thread = ProgramThread.current();
        if (thread != null) {
            NestedThreads.endInitialiser(thread, Sites.get(id));
        }
    }

    @DontInline
    public static void beforeBlock(Object monitor, int id) {
        try {
            ProgramThread thread = ProgramThread.at(id);
            if (thread != null) {
                thread.monitors.beforeBlock(monitor, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void inBlock() {
        try {
            ProgramThread thread = ProgramThread.visible();
            if (thread != null) {
                thread.monitors.inBlock();
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void afterBlock(Object monitor, int id) {
        try {
            ProgramThread thread = ProgramThread.visible();
            if (thread != null) {
                thread.monitors.afterBlock(monitor, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    /** The monitor is null for a static method, since old class files cannot load a class as a constant. */
    @DontInline
    public static void enterMethod(Object monitor, int id) {
        try {
            ProgramThread thread = ProgramThread.at(id);
            if (thread != null) {
                Site site = Sites.get(id);
                Object object = monitor != null ? monitor : site.ownClass(thread);
                if (object != null) {
                    thread.monitors.enterMethod(object, site);
                }
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void exitMethod(int id) {
        try {
            ProgramThread thread = ProgramThread.visible();
            if (thread != null) {
                thread.monitors.exitMethod(Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    /** A method whose accesses are not instrumented may have handed anything over under the locks that it holds. */
    public static void blind(int id) {
        ProgramThread thread = ProgramThread.at(id);
        if (thread != null) {
            Site site = Sites.get(id);
            int visit = thread.step(site);
            Scheduling.before(thread, site, visit, null, 0);
            thread.log.now().add(Records.UNSEEN, site, visit, 0);
            Scheduling.after(thread, site, visit);
        }
    }

    public static Object call(Object receiver, int id) {
        return callWithAll(receiver, null, null, 0, id);
    }

    public static Object callWithOne(Object receiver, Object first, int id) {
        return callWithAll(receiver, first, null, 0, id);
    }

    public static Object callWithAll(Object receiver, Object first, Object second, long number, int id) {
        Site site = siteIfKnown(id);
        CallTarget last = site == null ? null : site.target;
        boolean isBound = last != null && receiver != null && last.receiver == ClassInfo.peek(receiver.getClass());
        return isBound && last.meansNothing ? null : Call.begin(receiver, first, second, number, id);
    }

    /** These two go around a call to the JDK whose arguments may be containers. */
    public static Object pass(Object first, Object second, int id) {
        try {
            return first instanceof String && second instanceof String ? null : Passed.begin(first, second, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    public static void passed(Object token) {
        if (token != null) {
            ((Passed) token).end();
        }
    }

    public static Object range(Object first, Object second, int i, int j, int k, int id) {
        try {
            return RangeOperation.begin(first, second, i, j, k, id);
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
            return null;
        }
    }

    public static void returned(Object token) {
        returnedObject(null, token);
    }

    public static void returnedObject(Object result, Object token) {
        if (token != null) {
            SmallHooks.returnedObject(result, token);
        }
    }

    public static int returnedInt(int result, Object token) {
        return (int) returnedLong((long) result, token);
    }

    public static long returnedLong(long result, Object token) {
        return token == null ? result : SmallHooks.returnedLong(result, token);
    }

    @DontInline
    public static void caught(Object exception, int method) {
        try {
            ProgramThread thread = ProgramThread.current();
            if (thread != null && thread.mayUnwind()) {
                thread.access.abandon();
                Call.thrown(thread, method, exception);
                Passed.thrown(thread, method);
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        } catch (StackOverflowError overflow) {
            // The program's handler must run. The calls that have ended are dropped when an outer one ends.
        }
    }

    public static long input(long value, int id) {
        return Agent.live ? Inputs.take(value, id) : value;
    }

    public static int input(int value, int id) {
        return (int) input((long) value, id);
    }

    public static double input(double value, int id) {
        return Double.longBitsToDouble(input(Double.doubleToRawLongBits(value), id));
    }

    public static Instant input(Instant value, int id) {
        long real = value.getEpochSecond() * NANOS_PER_SECOND + value.getNano();
        long seen = input(real, id);
        return seen == real ? value : Instant.ofEpochSecond(0, seen);
    }

    public static UUID input(UUID value, int id) {
        return new UUID(input(value.getMostSignificantBits(), id), input(value.getLeastSignificantBits(), id));
    }
}
