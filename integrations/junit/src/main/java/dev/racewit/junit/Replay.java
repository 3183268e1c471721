package dev.racewit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Forces a stored witness on this test, and fails it for as long as the bug is there.
 *
 * <p>A fix mostly destroys the schedule. The test then runs freely, and racewit predicts from that run whether the bug
 * is gone. It also fails if it no longer reaches the code concerned, and without racewit's agent.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ExtendWith(ReplayExtension.class)
// A JVM forces one schedule at a time.
@ResourceLock("dev.racewit.junit.Replay")
public @interface Replay {
    /** The name of the witness, which is the test resource {@code racewit-witnesses/NAME.json}. */
    String value();
}
