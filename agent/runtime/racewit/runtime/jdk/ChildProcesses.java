package racewit.runtime.jdk;

import java.util.Map;
import java.util.StringJoiner;
import racewit.runtime.vm.Native;

/** Hands the agent on to the JVMs that the program starts. */
public final class ChildProcesses {
    private ChildProcesses() {
    }

    /** The environment for a command that is about to start with this one. Null is this JVM's own. */
    public static Map<String, String> environment(String[] command, Map<String, String> given) {
        StringJoiner entries = new StringJoiner("\0");
        for (Map.Entry<String, String> entry : (given == null ? System.getenv() : given).entrySet()) {
            entries.add(entry.getKey() + "=" + entry.getValue());
        }
        String[] changes = Native.childVariables(String.join("\0", command), entries.toString());
        if (changes == null) {
            return given;
        }
        // The JDK takes no other kind of map than its own.
        Map<String, String> changed = new ProcessBuilder().environment();
        if (given != null) {
            changed.clear();
            changed.putAll(given);
        }
        for (int i = 0; i < changes.length; i += 2) {
            changed.put(changes[i], changes[i + 1]);
        }
        return changed;
    }
}
