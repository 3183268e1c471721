package dev.racewit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Accepts the races and varying values on this field, or with an access in this method or class. It accepts no
 * deadlock. The agent reads it from the class file, so the program does not need it at run time.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface AcceptRace {
    /** Why the race does no harm. */
    String value();
}
