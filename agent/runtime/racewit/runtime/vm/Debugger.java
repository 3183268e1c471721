package racewit.runtime.vm;

import jdk.internal.misc.VM;

/** With a debugger, a thread may stand at a breakpoint for any time. */
public final class Debugger {
    private Debugger() {
    }

    /** The option that attaches one to this JVM, or null. */
    public static String option() {
        String[] options = VM.getRuntimeArguments();
        for (int i = 0; options != null && i < options.length; i++) {
            if (isAttachedBy(options[i])) {
                return options[i];
            }
        }
        return null;
    }

    public static boolean isAttachedBy(String option) {
        return option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp");
    }
}
