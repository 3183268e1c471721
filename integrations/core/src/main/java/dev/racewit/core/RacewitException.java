package dev.racewit.core;

/** A reason to fail the build, in words for its user. */
public final class RacewitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RacewitException(String message) {
        super(message);
    }

    RacewitException(String message, Exception cause) {
        super(message + ": " + cause, cause);
    }
}
