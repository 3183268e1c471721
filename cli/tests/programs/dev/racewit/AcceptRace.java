package dev.racewit;

public @interface AcceptRace {
    String value();
}
