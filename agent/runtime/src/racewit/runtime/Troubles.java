package racewit.runtime;

/** Notes where a run may have failed. Whoever reads the trace decides whether it did. */
final class Troubles {
    static final int UNCAUGHT = 0;
    static final int FAILED_TEST = 1;
    static final int EXIT = 2;
    static final int BLOCKED = 3;
    static final int WAITING = 4;

    private static final int MAX_FRAMES = 80;
    private static final int MAX_CAUSES = 16;
    private static final int MAX_DESCRIPTION = 2000;
    private static final int MAIN_THREAD = 1;
    private static boolean hasBlamedAgent;

    private Troubles() {
    }

    static void uncaught(Actor actor, Throwable failure) {
        actor.hide();
        try {
            Native.uncaught(describe(failure));
            note(actor, UNCAUGHT, actor.number == MAIN_THREAD ? 1 : 0, failure);
        } finally {
            actor.show();
        }
    }

    /** A test whose assumption does not hold is skipped, and racewit's own verdict on one is a finding already. */
    static void failedTest(Actor actor, Throwable failure) {
        actor.hide();
        try {
            String type = failure.getClass().getName();
            StackTraceElement[] stack = failure.getStackTrace();
            boolean isVerdict = stack.length > 0 && stack[0].getClassName().startsWith("dev.racewit.junit.");
            if (!isVerdict && !type.endsWith("TestAbortedException") && !type.endsWith("AssumptionViolatedException")) {
                note(actor, FAILED_TEST, 0, failure);
            }
        } finally {
            actor.show();
        }
    }

    static void exit(Actor actor, int status) {
        actor.hide();
        try {
            note(actor.log, actor, EXIT, status, "", new Throwable().getStackTrace());
        } finally {
            actor.show();
        }
    }

    /** Notes a thread's trouble in a log, which may be another thread's. */
    static void note(Log log, Actor actor, int kind, int detail, String description, StackTraceElement[] stack) {
        actor.troubles++;
        if (Agent.recording) {
            log.note(Records.TROUBLE, 0, actor.log.position(), Native.text(actor.name()), Native.text(description),
                    (long) detail << Byte.SIZE | kind, Native.frames(lines(stack)), Log.afterAllAccesses(actor));
        }
    }

    private static void note(Actor actor, int kind, int detail, Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            if ((cause instanceof StackOverflowError || cause instanceof OutOfMemoryError) && !hasBlamedAgent) {
                hasBlamedAgent = true;
                Native.ranOut(cause instanceof StackOverflowError);
            }
        }
        actor.log.endRepeats();
        note(actor.log, actor, kind, detail, describe(failure), failure.getStackTrace());
    }

    static String describe(Throwable failure) {
        String message = failure.getMessage();
        String text = message == null ? failure.getClass().getName() : failure.getClass().getName() + ": " + message;
        return text.length() > MAX_DESCRIPTION ? text.substring(0, MAX_DESCRIPTION) + " ..." : text;
    }

    private static String lines(StackTraceElement[] stack) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < Math.min(stack.length, MAX_FRAMES); i++) {
            StackTraceElement frame = stack[i];
            lines.append(frame.getClassName()).append('\t').append(frame.getMethodName()).append('\t')
                    .append(frame.getFileName() == null ? "" : frame.getFileName()).append('\t')
                    .append(frame.getLineNumber()).append('\n');
        }
        return lines.toString();
    }
}
