package racewit.runtime.jdk;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import racewit.runtime.vm.Native;

/** Hands the agent on to the JVMs that the program starts. */
public final class ChildProcesses {
    private ChildProcesses() {
    }

    /** The environment for a command that is about to start with this one. Null is this JVM's own. */
    public static Map<String, String> environment(String[] command, Map<String, String> given) {
        List<String> entries = new ArrayList<>();
        for (Map.Entry<String, String> entry : (given == null ? System.getenv() : given).entrySet()) {
            entries.add(entry.getKey() + "=" + entry.getValue());
        }
        String[] changes = Native.childVariables(command, entries.toArray(new String[0]));
        if (changes == null) {
            return given;
        }
        // The JDK takes no other kind of map than its own.
        Map<String, String> changed = new ProcessBuilder().environment();
        if (given != null) {
            changed.clear();
            changed.putAll(given);
        }
        for (String change : changes) {
            String[] entry = change.split("=", 2);
            changed.put(entry[0], entry[1]);
        }
        return changed;
    }
}
