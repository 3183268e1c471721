package dev.racewit.junit;

import org.junit.AssumptionViolatedException;
import org.junit.rules.TestRule;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/**
 * Makes {@link Replay} and {@link RaceFree} work in JUnit 4, which knows no annotations but its own. Add
 * {@code @Rule public final RacewitRule racewit = new RacewitRule();} to the class.
 */
public final class RacewitRule implements TestRule {
    /** Makes a rule for the tests of one class. */
    public RacewitRule() {
    }

    @Override
    public Statement apply(Statement test, Description description) {
        Class<?> testClass = description.getTestClass();
        Replay replay = description.getAnnotation(Replay.class);
        RaceFree own = description.getAnnotation(RaceFree.class);
        RaceFree raceFree = own != null || testClass == null ? own : testClass.getAnnotation(RaceFree.class);
        return replay == null && raceFree == null ? test : new Statement() {
            @Override
            public void evaluate() throws Throwable {
                Watch watch = new Watch(testClass, replay, raceFree);
                Throwable thrown = null;
                try {
                    test.evaluate();
                } catch (Throwable failure) {
                    thrown = failure;
                }
                thrown = watch.end(thrown, thrown instanceof AssumptionViolatedException);
                if (thrown != null) {
                    throw thrown;
                }
            }
        };
    }
}
