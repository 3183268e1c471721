package racewit.runtime;

/** Notes where a run may have failed. The command that started it decides whether it did. */
final class Troubles {
    /** The trace crate's {@code TroubleKind} has the same numbers. */
    private static final int UNCAUGHT = 0;
    private static final int FAILED_TEST = 1;
    private static final int EXIT = 2;
    private static final int STUCK = 3;
    private static final int MAX_FRAMES = 64;

    private Troubles() {
    }

    /** The caller has hidden its thread. */
    static void uncaught(Throwable failure, String description) {
        note(UNCAUGHT, Actor.current(), description, failure.getStackTrace());
    }

    /** A test whose assumption does not hold is skipped, and has not failed. */
    static void failsTest(Throwable failure) {
        Actor actor = Actor.visible();
        String type = failure.getClass().getName();
        if (actor != null && !type.endsWith("TestAbortedException") && !type.endsWith("AssumptionViolatedException")) {
            actor.hide();
            try {
                note(FAILED_TEST, actor, type + ": " + failure.getMessage(), failure.getStackTrace());
            } finally {
                actor.show();
            }
        }
    }

    static void exits() {
        note(EXIT, Actor.current(), "", new Throwable().getStackTrace());
    }

    static void stuck(Member member) {
        note(STUCK, member.actor, "", member.actor.thread.getStackTrace());
    }

    private static void note(int kind, Actor actor, String description, StackTraceElement[] stack) {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < Math.min(stack.length, MAX_FRAMES); i++) {
            StackTraceElement frame = stack[i];
            if (!frame.getClassName().contains("$$Lambda")) {
                lines.append(frame.getClassName()).append('\t').append(frame.getMethodName()).append('\t')
                        .append(frame.getFileName() == null ? "" : frame.getFileName()).append('\t')
                        .append(frame.getLineNumber()).append('\n');
            }
        }
        ExploreNative.trouble(kind, actor.name(), description, lines.toString());
    }
}
