package racewit.runtime.hooks;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import racewit.runtime.jdk.Framework;

/** Runs a test of TestNG for {@link Rerun}, after those that it depends on. It writes no reports. */
final class TestNgRunner {
    private TestNgRunner() {
    }

    /** Adds what it throws to the list, and gives how many began. */
    static long run(String id, List<Throwable> failures) throws ReflectiveOperationException {
        Object runner = type("TestNG").getConstructor(boolean.class).newInstance(false);
        Object listener = type("TestListenerAdapter").getConstructor().newInstance();
        runner.getClass().getMethod("addListener", type("ITestNGListener")).invoke(runner, listener);
        runner.getClass().getMethod("setVerbose", int.class).invoke(runner, 0);
        setList(runner, "setXmlSuites", suiteOf(id));
        runner.getClass().getMethod("run").invoke(runner);
        for (String kind : List.of("getConfigurationFailures", "getFailedTests")) {
            for (Object result : results(listener, kind)) {
                Throwable failure = Framework.TESTNG.failureIn(result);
                failures.add(failure != null ? failure : new AssertionError(result.toString()));
            }
        }
        return results(listener, "getPassedTests").size() + results(listener, "getSkippedTests").size();
    }

    private static Object suiteOf(String id) throws ReflectiveOperationException {
        String invocation = Framework.part(id, "invocation");
        List<Integer> invocations = new ArrayList<>();
        if (invocation != null) {
            invocations.add(Integer.parseInt(invocation.substring(1)) - 1);
        }
        Class<?> owner = Rerun.load(Framework.part(id, "class"));
        List<Object> methods = new ArrayList<>();
        for (String name : withPrerequisites(owner, Framework.part(id, "method"))) {
            methods.add(type("xml.XmlInclude").getConstructor(String.class, List.class, int.class)
                    .newInstance(name, methods.isEmpty() ? invocations : new ArrayList<>(), methods.size()));
        }
        Object testClass = type("xml.XmlClass").getConstructor(Class.class).newInstance(owner);
        testClass.getClass().getMethod("setIncludedMethods", List.class).invoke(testClass, methods);
        Object suite = type("xml.XmlSuite").getConstructor().newInstance();
        setList(type("xml.XmlTest").getConstructor(suite.getClass()).newInstance(suite), "setXmlClasses", testClass);
        return suite;
    }

    /** A test's name, and then those of the tests in its class that it depends on. */
    private static List<String> withPrerequisites(Class<?> owner, String test) throws ReflectiveOperationException {
        List<String> names = new ArrayList<>(List.of(test));
        for (int i = 0; i < names.size(); i++) {
            for (Method method : owner.getMethods()) {
                for (Method other : method.getName().equals(names.get(i)) ? owner.getMethods() : new Method[0]) {
                    if (!names.contains(other.getName()) && dependsOn(method, other)) {
                        names.add(other.getName());
                    }
                }
            }
        }
        return names;
    }

    private static boolean dependsOn(Method test, Method other) throws ReflectiveOperationException {
        boolean depends = false;
        for (String name : setting(test, "dependsOnMethods")) {
            depends |= other.getName().equals(name.substring(name.lastIndexOf('.') + 1));
        }
        for (String pattern : setting(test, "dependsOnGroups")) {
            for (String group : setting(other, "groups")) {
                depends |= group.matches(pattern);
            }
        }
        return depends;
    }

    private static String[] setting(Method method, String name) throws ReflectiveOperationException {
        Class<? extends Annotation> test = type("annotations.Test").asSubclass(Annotation.class);
        Annotation annotation = method.getAnnotation(test);
        return annotation == null ? new String[0] : (String[]) test.getMethod(name).invoke(annotation);
    }

    private static void setList(Object object, String setter, Object item) throws ReflectiveOperationException {
        object.getClass().getMethod(setter, List.class).invoke(object, new ArrayList<>(List.of(item)));
    }

    private static List<?> results(Object listener, String getter) throws ReflectiveOperationException {
        return (List<?>) listener.getClass().getMethod(getter).invoke(listener);
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Rerun.load("org.testng." + name);
    }
}
