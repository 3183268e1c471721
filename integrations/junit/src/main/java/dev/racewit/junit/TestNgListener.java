package dev.racewit.junit;

import java.lang.reflect.Method;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestResult;

/** Makes {@link Replay} and {@link RaceFree} work in TestNG, which finds this class by itself. */
public final class TestNgListener implements IInvokedMethodListener {
    /** The running test's watch, or what kept that from beginning. */
    private static final ThreadLocal<Object> STATE = new ThreadLocal<>();

    /** For TestNG's service loader. */
    public TestNgListener() {
    }

    @Override
    public void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
        Method method = invoked.getTestMethod().getConstructorOrMethod().getMethod();
        Class<?> testClass = result.getTestClass().getRealClass();
        Replay replay = method.getAnnotation(Replay.class);
        RaceFree own = method.getAnnotation(RaceFree.class);
        RaceFree raceFree = own != null ? own : testClass.getAnnotation(RaceFree.class);
        if (invoked.isTestMethod() && (replay != null || raceFree != null)) {
            try {
                STATE.set(new Watch(testClass, replay, raceFree));
            } catch (RuntimeException | AssertionError failure) {
                STATE.set(failure);
            }
        }
    }

    @Override
    public void afterInvocation(IInvokedMethod invoked, ITestResult result) {
        Object state = STATE.get();
        STATE.remove();
        Throwable thrown = result.getStatus() == ITestResult.FAILURE ? result.getThrowable() : null;
        Throwable failure = state instanceof Watch watch
                ? watch.end(thrown, result.getStatus() == ITestResult.SKIP) : (Throwable) state;
        if (failure != null) {
            result.setStatus(ITestResult.FAILURE);
            result.setThrowable(failure);
        }
    }
}
