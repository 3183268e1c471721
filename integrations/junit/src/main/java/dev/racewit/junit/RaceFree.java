package dev.racewit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Analyses this test, or each test of this class, when it ends, and fails it with its findings. Without racewit's agent
 * the test fails too.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@ExtendWith(RaceFreeExtension.class)
public @interface RaceFree {
    /**
     * If the test's own run has no findings, it is run up to this many times more, each in a JVM of its own, with the
     * inputs and schedules that it did not take. A run that fails is a finding too.
     */
    int explore() default 0;
}
