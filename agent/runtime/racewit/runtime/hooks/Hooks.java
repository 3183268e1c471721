package racewit.runtime.hooks;

import java.lang.reflect.Array;
import java.time.Instant;
import java.util.UUID;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.jdk.Access;
import racewit.runtime.jdk.Call;
import racewit.runtime.jdk.Inputs;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.jdk.RangeOperation;
import racewit.runtime.jdk.Scopes;
import racewit.runtime.record.Ownership;
import racewit.runtime.record.Sweep;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Actor;
import racewit.runtime.state.Agent;
import racewit.runtime.state.CallTarget;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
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
        Site site = siteIfKnown(id);
        return Ownership.skipsField(object, site, false) ? null : Access.field(object, site, id);
    }

    public static Object putField(Object object, int id) {
        Site site = siteIfKnown(id);
        return Ownership.skipsField(object, site, true) ? null : Access.field(object, site, id);
    }

    public static Object staticField(int id) {
        Site site = siteIfKnown(id);
        return site != null && site.ignored ? null : Access.field(null, site, id);
    }

    public static Object getElement(Object array, int index, int id) {
        Site site = siteIfKnown(id);
        return Ownership.skipsElement(array, index, site, false) ? null : Access.element(array, index, site, id);
    }

    public static Object putElement(Object array, int index, int id) {
        Site site = siteIfKnown(id);
        return Ownership.skipsElement(array, index, site, true) ? null : Access.element(array, index, site, id);
    }

    /** Before a {@link Sweep}, this comes first, then a span for each of its accesses, and then the sweep. */
    public static Object loop(int first, int stride, int bound, int comparison) {
        return Sweep.begin(first, stride, bound, comparison);
    }

    public static Object span(Object token, Object array, int first, int stride, int id) {
        return token != null && ((Sweep) token).add(array, first, stride, id) ? token : null;
    }

    public static Object sweep(Object token) {
        return token == null ? null : ((Sweep) token).commit();
    }

    /** This comes after it. */
    public static void swept(Object token) {
        if (token != null) {
            ((Sweep) token).end();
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
        if (token != null) {
            Access.end(token);
        }
    }

    public static void use(int id) {
        Site site = siteIfKnown(id);
        Actor actor = site == null || site.ignored ? null : Actor.current();
        if (site == null || !site.ignored && (actor == null || !actor.strand.hasUsed(site.useIndex))) {
            Scopes.use(id);
        }
    }

    public static void beginInitialiser(int id) {
        ProgramThread.at(id);
        ProgramThread actor = ProgramThread.current();
        if (actor != null && !actor.hasEnded) {
            Scopes.beginInitialiser(actor, Sites.get(id));
        }
    }

    public static void endInitialiser(int id) {
        ProgramThread actor = ProgramThread.current();
        if (actor != null) {
            Scopes.endInitialiser(actor, Sites.get(id));
        }
    }

    @DontInline
    public static void beforeBlock(Object monitor, int id) {
        try {
            ProgramThread actor = ProgramThread.at(id);
            if (actor != null) {
                actor.monitors.beforeBlock(monitor, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void inBlock() {
        try {
            ProgramThread actor = ProgramThread.visible();
            if (actor != null) {
                actor.monitors.inBlock();
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void afterBlock(Object monitor, int id) {
        try {
            ProgramThread actor = ProgramThread.visible();
            if (actor != null) {
                actor.monitors.afterBlock(monitor, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    /** The monitor is null for a static method, since old class files cannot load a class as a constant. */
    @DontInline
    public static void enterMethod(Object monitor, int id) {
        try {
            ProgramThread actor = ProgramThread.at(id);
            if (actor != null) {
                Site site = Sites.get(id);
                Object object = monitor != null ? monitor : site.ownClass(actor);
                if (object != null) {
                    actor.monitors.enterMethod(object, site);
                }
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    @DontInline
    public static void exitMethod(int id) {
        try {
            ProgramThread actor = ProgramThread.visible();
            if (actor != null) {
                actor.monitors.exitMethod(Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    /** A method whose accesses are not instrumented may have handed anything over under the locks that it holds. */
    public static void blind(int id) {
        ProgramThread actor = ProgramThread.at(id);
        if (actor != null) {
            Site site = Sites.get(id);
            int visit = actor.step(site);
            Scheduling.before(actor, site, visit, null, 0);
            actor.log.now().add(Records.UNSEEN, site, visit, 0);
            Scheduling.after(actor, site, visit);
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

    public static Object range(Object first, Object second, int i, int j, int k, int id) {
        return RangeOperation.begin(first, second, i, j, k, id);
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
            ProgramThread actor = ProgramThread.current();
            if (actor != null && actor.mayUnwind()) {
                actor.access.abandon();
                Call.thrown(actor, method, exception);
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
