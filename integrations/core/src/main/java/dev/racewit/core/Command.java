package dev.racewit.core;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of the {@code racewit} command. */
final class Command {
    private final List<String> words = new ArrayList<>();
    private final File folder;

    Command(Path racewit, File folder) {
        words.add(racewit.toString());
        this.folder = folder;
    }

    Command add(List<String> more) {
        words.addAll(more);
        return this;
    }

    Command flag(String name, boolean isSet) {
        return isSet ? add(List.of("--" + name)) : this;
    }

    /** Adds an option, unless its value is null. */
    Command option(String name, String value) {
        return flag(name + "=" + value, value != null);
    }

    /** Gives its exit status. What it prints goes to the build's log line by line. */
    int run(Consumer<String> log) {
        Process process = start();
        // A read cannot be interrupted, so it is left to another thread, and a cancelled build ends the command.
        Thread reader = new Thread(() -> process.inputReader(StandardCharsets.UTF_8).lines().forEach(log), "racewit");
        reader.setDaemon(true);
        reader.start();
        try {
            reader.join();
            return process.waitFor();
        } catch (InterruptedException cancelled) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new RacewitException("racewit was stopped", cancelled);
        }
    }

    private Process start() {
        try {
            return new ProcessBuilder(words).directory(folder).redirectErrorStream(true)
                    .redirectInput(new File("/dev/null")).start();
        } catch (IOException failure) {
            throw new RacewitException("racewit cannot run on this machine", failure);
        }
    }
}
