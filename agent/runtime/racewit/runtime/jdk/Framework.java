package racewit.runtime.jdk;

import java.lang.reflect.Method;
import java.util.Optional;

/** How a test framework's objects are read. They are the program's own, of any version, so it takes reflection. */
public enum Framework {
    PLATFORM,
    JUNIT4,
    TESTNG;

    /** How the ids of the tests start that run with no JUnit Platform. They are made like its own. */
    public static final String JUNIT4_ID = "[engine:junit4]";
    public static final String TESTNG_ID = "[engine:testng-alone]";

    private static final String[] ESCAPED = {"%", "%25", "[", "%5B", "]", "%5D", ":", "%3A", "/", "%2F"};
    private static final int TESTNG_FAILURE = 2;

    /** A negative invocation says that {@code test} is TestNG's arguments, which have both. */
    String idOf(Object test, int invocation) throws ReflectiveOperationException {
        if (this == PLATFORM) {
            return ask(test, "org.junit.platform.engine.TestDescriptor", "getUniqueId").toString();
        } else if (this == JUNIT4) {
            return JUNIT4_ID + segment("class", ask(test, "getClassName")) + segment("method", ask(test,
                    "getMethodName"));
        } else if (invocation < 0) {
            return idOf(ask(test, "getTestMethod"), (Integer) ask(test, "getParametersIndex"));
        }
        Object testClass = ask(ask(test, "org.testng.ITestNGMethod", "getTestClass"), "org.testng.IClass", "getName");
        Method method = (Method) ask(ask(test, "org.testng.ITestNGMethod", "getConstructorOrMethod"), "getMethod");
        return TESTNG_ID + segment("class", testClass) + segment("method", method.getName())
                + (method.getParameterCount() == 0 ? "" : segment("invocation", "#" + (invocation + 1)));
    }

    /** Whether it has no other tests inside. */
    boolean isLeaf(Object test) throws ReflectiveOperationException {
        return this != PLATFORM || (Boolean) ask(test, "org.junit.platform.engine.TestDescriptor", "isTest");
    }

    /** Null if the test has not failed. */
    public Throwable failureIn(Object result) throws ReflectiveOperationException {
        if (this == PLATFORM) {
            return (Throwable) ((Optional<?>) ask(result, "getThrowable")).orElse(null);
        } else if (this == JUNIT4) {
            return (Throwable) ask(result, "org.junit.runner.notification.Failure", "getException");
        }
        boolean hasFailed = result != null && ask(result, "org.testng.ITestResult", "getStatus").equals(TESTNG_FAILURE);
        return hasFailed ? (Throwable) ask(result, "org.testng.ITestResult", "getThrowable") : null;
    }

    /** The value of an id's segment, or null. */
    public static String part(String id, String kind) {
        int start = id.indexOf("/[" + kind + ":");
        String value = start < 0 ? null : id.substring(id.indexOf(':', start) + 1, id.indexOf(']', start));
        for (int i = ESCAPED.length - 2; value != null && i >= 0; i -= 2) {
            value = value.replace(ESCAPED[i + 1], ESCAPED[i]);
        }
        return value;
    }

    private static String segment(String kind, Object value) {
        String text = String.valueOf(value);
        for (int i = 0; i < ESCAPED.length; i += 2) {
            text = text.replace(ESCAPED[i], ESCAPED[i + 1]);
        }
        return "/[" + kind + ":" + text + "]";
    }

    private static Object ask(Object object, String method) throws ReflectiveOperationException {
        return object.getClass().getMethod(method).invoke(object);
    }

    private static Object ask(Object object, String type, String method) throws ReflectiveOperationException {
        return Class.forName(type, false, object.getClass().getClassLoader()).getMethod(method).invoke(object);
    }
}
