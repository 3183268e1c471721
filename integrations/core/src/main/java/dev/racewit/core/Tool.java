package dev.racewit.core;

/** The build tool that a plugin is for, and what its users need to hear. */
public enum Tool {
    GRADLE("--", "-Pracewit.skip", "gradle racewitBaseline", """
            Something removes the test task's jvmArgumentProviders, or its JVM could not write there."""),
    MAVEN("-Dracewit.", "-Dracewit.skip", "mvn test racewit:baseline", """
            The tests need a JVM of their own, so forkCount must not be 0. If Surefire has an <argLine>, \
            start it with @{argLine}.""");

    final String optionPrefix;
    final String skipFlag;
    final String baselineCommand;
    /** Why tests may have run without the agent. */
    final String whyUnwatched;

    Tool(String optionPrefix, String skipFlag, String baselineCommand, String whyUnwatched) {
        this.optionPrefix = optionPrefix;
        this.skipFlag = skipFlag;
        this.baselineCommand = baselineCommand;
        this.whyUnwatched = whyUnwatched;
    }
}
