package dev.racewit.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.UUID;

/** The agent, the {@code racewit} command and Z3, unpacked from the plugin's class path. */
record Installation(Path home) {
    /** Unpacks what is missing. Any number of builds can do that at once, since each file appears whole. */
    static Installation in(Path cache, Tool tool) {
        String platform = platform();
        try (InputStream list = resource(platform, "contents")) {
            if (list == null) {
                throw new RacewitException("racewit's packages have no agent for " + platform + "; it runs on Linux "
                        + "with glibc. To build without it here, pass " + tool.skipFlag);
            }
            byte[] contents = list.readAllBytes();
            Path home = cache.resolve(UUID.nameUUIDFromBytes(contents).toString());
            for (String line : new String(contents, StandardCharsets.UTF_8).lines().toList()) {
                unpack(platform, line.split(" +", 2)[1], home);
            }
            return new Installation(home);
        } catch (IOException failure) {
            throw new RacewitException("racewit cannot be unpacked into " + cache, failure);
        }
    }

    Path command() {
        return home.resolve("bin/racewit");
    }

    Path agent() {
        return home.resolve("lib/" + Names.LIBRARY + ".so");
    }

    /** Such as {@code linux-x86_64}. */
    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(' ', '-');
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        boolean isMusl = Files.exists(Path.of("/lib/ld-musl-" + architecture + ".so.1"))
                && !Files.exists(Path.of("/etc/ld.so.cache"));
        return system + (isMusl ? "-musl-" : "-") + architecture;
    }

    private static void unpack(String platform, String name, Path home) throws IOException {
        Path file = home.resolve(name);
        if (!Files.exists(file)) {
            Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "draft", null);
            try (InputStream in = resource(platform, name)) {
                Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
            }
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static InputStream resource(String platform, String name) {
        return Installation.class.getResourceAsStream("/dev/racewit/" + platform + "/" + name);
    }
}
