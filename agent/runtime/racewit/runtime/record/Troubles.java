package racewit.runtime.record;

import racewit.runtime.state.Agent;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.TroubleKinds;

/** Notes where a run may have failed. Whoever reads the trace decides whether it did. */
public final class Troubles {
    private static final int MAX_FRAMES = 80;
    private static final int MAX_CAUSES = 16;
    private static final int MAX_DESCRIPTION = 2000;
    private static final int MAIN_THREAD = 1;
    private static boolean hasBlamedAgent;

    private Troubles() {
    }

    public static void uncaught(LoggedThread thread, Throwable failure) {
        thread.hide();
        try {
            Native.uncaught(describe(failure));
            note(thread, TroubleKinds.UNCAUGHT, thread.number == MAIN_THREAD ? 1 : 0, failure);
        } finally {
            thread.show();
        }
    }

    /** A test whose assumption does not hold is skipped, and racewit's own verdict on one is a finding already. */
    public static void failedTest(LoggedThread thread, Throwable failure) {
        thread.hide();
        try {
            String type = failure.getClass().getName();
            StackTraceElement[] stack = failure.getStackTrace();
            boolean isVerdict = stack.length > 0 && stack[0].getClassName().startsWith("dev.racewit.junit.");
            if (!isVerdict && !type.endsWith("TestAbortedException") && !type.endsWith("AssumptionViolatedException")) {
                note(thread, TroubleKinds.FAILED_TEST, 0, failure);
            }
        } finally {
            thread.show();
        }
    }

    public static void exit(LoggedThread thread, int status) {
        thread.hide();
        try {
            note(thread.log, thread, 0, TroubleKinds.EXIT, status, "", new Throwable().getStackTrace());
        } finally {
            thread.show();
        }
    }

    /** Notes a thread's trouble in a log, which may be another thread's. The step is one that it is stuck in. */
    public static void note(Log log, ThreadState thread, long step, int kind, int detail, String description,
            StackTraceElement[] stack) {
        thread.troubles++;
        if (Agent.recording) {
            log.note(Records.TROUBLE, step, thread.position(), Native.text(thread.name()), Native.text(description),
                    (long) detail << NoteFields.DETAIL_SHIFT | kind, Native.frames(frames(stack)),
                    Log.afterAllAccesses(thread));
        }
    }

    private static void note(LoggedThread thread, int kind, int detail, Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            if ((cause instanceof StackOverflowError || cause instanceof OutOfMemoryError) && !hasBlamedAgent) {
                hasBlamedAgent = true;
                Native.ranOut(cause instanceof StackOverflowError);
            }
        }
        thread.log.endRepeats();
        note(thread.log, thread, 0, kind, detail, describe(failure), failure.getStackTrace());
    }

    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        String text = message == null ? failure.getClass().getName() : failure.getClass().getName() + ": " + message;
        return text.length() > MAX_DESCRIPTION ? text.substring(0, MAX_DESCRIPTION) + " ..." : text;
    }

    private static int[] frames(StackTraceElement[] stack) {
        int[] frames = new int[Math.min(stack.length, MAX_FRAMES)];
        for (int i = 0; i < frames.length; i++) {
            StackTraceElement frame = stack[i];
            frames[i] = Native.frame(frame.getClassName(), frame.getMethodName(), frame.getFileName(),
                    frame.getLineNumber());
        }
        return frames;
    }
}
