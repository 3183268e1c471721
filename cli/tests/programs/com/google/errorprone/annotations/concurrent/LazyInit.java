package com.google.errorprone.annotations.concurrent;

/** Stands in for Error Prone's annotation, which racewit knows by its name. */
public @interface LazyInit {
}
