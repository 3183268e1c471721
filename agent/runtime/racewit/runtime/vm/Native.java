package racewit.runtime.vm;

/** The Rust side of the agent. */
public final class Native {
    private Native() {
    }

    /** Binds all the others, so that none is linked lazily in the middle of a hook. */
    public static native void link();

    /** Gives a new log for this thread: the address of a {@link Buffer}. */
    public static native long openLog(int thread);

    /** Hands over a full buffer, and gives the address of the next. */
    public static native long flushLog(int thread);

    public static native void closeLog(int thread);

    /**
     * Adds so many bytes of {@link Entry entries} to a thread's log. The rest tells of their stretch: its first stamp
     * and its locks. The stamp is 0 for rereads.
     */
    public static native void logFootprint(int thread, long address, long bytes, long stamp, long locks);

    /** Gives a site's numbers, and fills in its member's texts. {@link Layout} has both. */
    public static native long[] site(int site, String[] texts);

    /** The loader of the class that holds a site. */
    public static native ClassLoader loader(int site);

    /** The id of an entry in the trace's table of names. */
    public static native int name(String text);

    /** Likewise, but always a new entry. It is for texts that a run may make without end, such as threads' names. */
    public static native int text(String text);

    /** The id of a thread's stack; null is the current thread. */
    public static native int stack(Thread thread);

    /** The id of a frame, or -1 if stacks leave it out. */
    public static native int frame(String type, String method, String file, int line);

    /** The id of a stack of such frames. */
    public static native int frames(int[] frames);

    /** Whether the current thread's stack has a test runner's code, and none of the program's. */
    public static native boolean isInRunner();

    /** Whether the class of this name is part of a test runner or a like framework. */
    public static native boolean isFramework(String name);

    /** Whether the JDK's class of this name hands nothing of the program's over. */
    public static native boolean isSelfContained(String name);

    /** The number of the file or the connection behind a descriptor; 0 if it leads out of this JVM. */
    public static native long channelOf(int descriptor);

    /** That of the file or the folder at a path; 0 if there is none. */
    public static native long channelAt(String path);

    /** Whether the agent has added the field for a shadow to a class of this name. */
    public static native boolean hasShadowField(String name);

    /** Likewise, for a mark. */
    public static native boolean hasMarkField(String name);

    /** The size of stack that a thread needs under the agent, for one of this size without it. */
    public static native long roomyStack(long size);

    /** Says that the JVM has run out of stack, or else of heap. */
    public static native void ranOut(boolean ofStack);

    /** The entries {@code NAME=value} to set for a child process that would get these, or null. */
    public static native String[] childVariables(String[] command, String[] environment);

    /** Whether something that no Java thread shows may yet wake one: native code or a parent JVM. */
    public static native boolean mayBeWokenFromOutside();

    /** Reports threads that are stuck. Gives whether the JVM is to be ended. */
    public static native boolean reportStuck(boolean isCycle, boolean isStandstill, String stacks);

    /** The status with which it then ends. */
    public static native int stuckStatus();

    /** The monitor that a thread is blocked on, or null. */
    public static native Object contendedMonitor(Thread thread);

    /** The first site of the method that a thread is in, or 0. */
    public static native int entrySite(Thread thread);

    /** The texts of each declared field. Null if the class is not linked. */
    public static native String[] fields(Class<?> type);

    /** Each declared method's name and descriptor, as one string. */
    public static native String[] methods(Class<?> type);

    /** Where the elements of such arrays start. The return type of the Unsafe method differs between JDKs. */
    public static native long arrayBase(Class<?> type);

    /** Links a class without initialising it. */
    public static native void prepare(Class<?> type);

    /** Whether the class of this name has a static initialiser that the agent instrumented. */
    public static native boolean hasInitialiser(String name);

    /** Says in the trace that something was not observed. */
    public static native void omit(String what);

    /** Cuts the trace short. */
    public static native void giveUp();

    /** Gives up the processor, without unmounting a virtual thread or heeding an interrupt. */
    public static native void pause(int micros);

    /** The processor time that a thread has used, or -1. */
    public static native long cpuTime(Thread thread);

    /** Notes the stack of one of a finding's threads. */
    public static native void standsAt(Thread thread, String name, int role, int visit);

    /** Says how a replay went. */
    public static native void settle(boolean reached, String message);

    /** Says that it has held up a thread for so long. */
    public static native void delayed(long nanos);

    /** One of the tests that run apart has ended. What has been said since the last is its outcome. */
    public static native void endTrial();

    /** Whether a thread is in native code, as it is while it waits for input. */
    public static native boolean isInNative(Thread thread);

    /** Says that an exception ended a thread. */
    public static native void uncaught(String description);

    /** Begins the journal of tests. */
    public static native void noteLaunch(String javaHome, String[] options);

    /** Adds a test's id to the journal. */
    public static native void noteTest(String id, int thread);
}
