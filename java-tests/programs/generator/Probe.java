import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds a class's hand-offs by trying its methods. One gives if it changes a fresh object. One takes if it leaves a
 * fresh object alone, and answers otherwise once something has been given.
 */
final class Probe {
    /** These promise no order, wait for the other side, or take other functions. */
    private static final Pattern UNFIT = Pattern.compile("(?i).*(plain|opaque|weak|transfer|timeout|async|hashcode"
            + "|uninterruptibly|wait$|notify|thenreset).*|join|take.*|acquire|await"
            + "|handle|then.*|exceptionally.*");

    /** Where a monitor guards the object, the caller must hold it for these. */
    private static final Pattern UNGUARDED = Pattern.compile("(?i).*(iterator|stream|reversed|elements|keys|names|chars"
            + "|codepoints)");

    private static final Map<Class<?>, Argument> ARGUMENTS = Map.ofEntries(
            Map.entry(Object.class, new Argument("(Object) \"t\"", "t")),
            Map.entry(String.class, new Argument("\"t\"", "t")),
            Map.entry(int.class, new Argument("1", 1)),
            Map.entry(long.class, new Argument("1L", 1L)),
            Map.entry(boolean.class, new Argument("true", true)),
            Map.entry(TimeUnit.class, new Argument("TimeUnit.NANOSECONDS", TimeUnit.NANOSECONDS)),
            Map.entry(Collection.class, new Argument("List.of(\"t\")", List.of("t"))),
            Map.entry(Map.class, new Argument("Map.of(\"t\", \"t\")", Map.of("t", "t"))),
            Map.entry(Function.class, new Argument("(Function) Support.FUNCTION", Support.FUNCTION)),
            Map.entry(BiFunction.class, new Argument("(BiFunction) Support.BI_FUNCTION", Support.BI_FUNCTION)));

    private Probe() {
    }

    private record Argument(String source, Object value) {
    }

    static List<Link> links(String make, Class<?> type, Supplier<Object> fresh) {
        boolean hasMonitor = !type.getPackageName().contains("concurrent") && !make.contains("Concurrent");
        List<Method> methods = Arrays.stream(type.getMethods())
                .filter(it -> !Modifier.isStatic(it.getModifiers()) && !it.isBridge())
                .filter(it -> ARGUMENTS.keySet().containsAll(List.of(it.getParameterTypes())))
                .filter(it -> !UNFIT.matcher(it.getName()).matches())
                .filter(it -> it.getParameterCount() > 0 || it.getExceptionTypes().length == 0)
                .filter(it -> !hasMonitor || !UNGUARDED.matcher(it.getName()).matches())
                .sorted(Comparator.comparing(Method::toString)).toList();
        List<Link> links = new ArrayList<>();
        for (Method giver : methods.stream().filter(it -> changes(it, fresh.get())).toList()) {
            for (Method taker : methods.stream().filter(it -> it.getReturnType() != void.class).toList()) {
                String before = call(taker, fresh.get());
                Object given = fresh.get();
                call(giver, given);
                if (!changes(taker, fresh.get()) && before.equals(call(taker, fresh.get()))
                        && !before.equals(call(taker, given))) {
                    addWays(make, giver, taker, before, links);
                }
            }
        }
        if (!hasMonitor && Collection.class.isAssignableFrom(type)) {
            addThroughJdk(make, links);
        }
        return links;
    }

    private static void addWays(String make, Method giver, Method taker, String before, List<Link> links) {
        String until = "Support.untilOther(\"" + before.replace("\"", "\\\"") + "\", %s)";
        links.add(new Link(make, direct(giver), until.formatted("() -> " + direct(taker))));
        links.add(new Link(make, reflective(giver), until.formatted("() -> " + direct(taker))));
        if (taker.getParameterCount() == 0) {
            links.add(new Link(make, direct(giver), until.formatted("$::" + taker.getName())));
        } else {
            links.add(new Link(make, direct(giver), until.formatted("() -> " + reflective(taker))));
        }
    }

    /** The JDK's own code gives, or looks. */
    private static void addThroughJdk(String make, List<Link> links) {
        List<String> gives = List.of("Collections.addAll($, \"t\")", "List.of(\"t\").forEach($::add)",
                "java.util.stream.Stream.of(\"t\").collect(java.util.stream.Collectors.toCollection(() -> $))");
        List<String> looks = List.of("new ArrayList<>($).size() > 0", "(\"\" + $).contains(\"t\")",
                "Collections.unmodifiableCollection($).contains(\"t\")", "$.stream().anyMatch(\"t\"::equals)",
                "Collections.frequency($, \"t\") > 0");
        for (int copies = links.size() / 50; copies >= 0; copies--) {
            for (String give : gives) {
                looks.forEach(look -> links.add(new Link(make, give, "Support.until(() -> " + look + ")")));
            }
        }
    }

    private static String direct(Method method) {
        return "$." + method.getName() + "(" + arguments(method) + ")";
    }

    private static String reflective(Method method) {
        String types = Arrays.stream(method.getParameterTypes()).map(it -> ", " + it.getName() + ".class")
                .collect(Collectors.joining());
        Class<?> owner = method.getDeclaringClass();
        return (Modifier.isPublic(owner.getModifiers()) ? owner.getName() + ".class" : "$.getClass()")
                + ".getMethod(\"%s\"%s).invoke($, new Object[] {%s})".formatted(method.getName(), types,
                        arguments(method));
    }

    private static String arguments(Method method) {
        return Arrays.stream(method.getParameterTypes()).map(it -> ARGUMENTS.get(it).source())
                .collect(Collectors.joining(", "));
    }

    private static boolean changes(Method method, Object object) {
        String before = object.toString();
        call(method, object);
        return !before.equals(object.toString());
    }

    private static String call(Method method, Object object) {
        Object[] arguments = Arrays.stream(method.getParameterTypes()).map(it -> ARGUMENTS.get(it).value()).toArray();
        return Support.answer(() -> method.invoke(object, arguments));
    }
}
