package racewit.runtime;

/** The Rust side of the agent. */
final class Native {
    private Native() {
    }

    /** Binds all the others, so that none is linked lazily in the middle of a hook. */
    static native void link();

    /** Gives a new log for this thread: the address of a buffer whose first two words are its fill and size. */
    static native long openLog(int thread);

    /** Hands over a full buffer, and gives the address of the next. */
    static native long flushLog(int thread);

    static native void closeLog(int thread);

    /** Gives a site's place, key, flags and method, and puts its member's owner, name and descriptor in texts. */
    static native long[] site(int site, String[] texts);

    /** The loader of the class that holds a site. */
    static native ClassLoader loader(int site);

    /** The id of an entry in the trace's table of names. */
    static native int name(String text);

    /** Likewise, but always a new entry. It is for texts that a run may make without end, such as threads' names. */
    static native int text(String text);

    /** The id of a thread's stack; null is the current thread. */
    static native int stack(Thread thread);

    /** The id of a stack that has a line for each frame: its class, method, file and line, between tabs. */
    static native int frames(String lines);

    /** Whether the current thread's stack has a test runner's code, and none of the program's. */
    static native boolean isInRunner();

    /** Whether the class of this name is part of a test runner or a like framework. */
    static native boolean isFramework(String name);

    /** Whether the agent has added its field to a class of this name. */
    static native boolean hasShadowField(String name);

    /** The size of stack that a thread needs under the agent, for one of this size without it. */
    static native long roomyStack(long size);

    /** Says that the JVM has run out of stack, or else of heap. */
    static native void ranOut(boolean ofStack);

    /** Each name and value to set for a child process, or null. Both arguments are lists, parted by nulls. */
    static native String[] childVariables(String command, String environment);

    /** Whether something that no Java thread shows may yet wake one: native code or a parent JVM. */
    static native boolean mayBeWokenFromOutside();

    /** Reports threads that are stuck. Gives whether the JVM is to be ended. */
    static native boolean reportStuck(boolean isCycle, boolean isStandstill, String stacks);

    /** The status with which it then ends. */
    static native int stuckStatus();

    /** The monitor that a thread is blocked on, or null. */
    static native Object contendedMonitor(Thread thread);

    /** The first site of the method that a thread is in, or 0. */
    static native int entrySite(Thread thread);

    /** Each declared field as three strings: name, descriptor and modifiers. Null if the class is not linked. */
    static native String[] fields(Class<?> type);

    /** Each declared method's name and descriptor, as one string. */
    static native String[] methods(Class<?> type);

    /** Where the elements of such arrays start. The return type of the Unsafe method differs between JDKs. */
    static native long arrayBase(Class<?> type);

    /** Links a class without initialising it. */
    static native void prepare(Class<?> type);

    /** Whether the class of this name has a static initialiser that the agent instrumented. */
    static native boolean hasInitialiser(String name);

    /** Says in the trace that something was not observed. */
    static native void omit(String what);

    /** Cuts the trace short. */
    static native void giveUp();

    /** Gives up the processor, without unmounting a virtual thread or heeding an interrupt. */
    static native void pause(int micros);

    /** The processor time that a thread has used, or -1. */
    static native long cpuTime(Thread thread);

    /** Says how a replay went. */
    static native void settle(boolean reached, String message);

    /** Says that an exception ended a thread. */
    static native void uncaught(String description);

    /** Begins the journal of tests. The JVM's options have a null character between each two. */
    static native void noteLaunch(String javaHome, String options);

    /** Adds a test's id to the journal. */
    static native void noteTest(String id, int thread);
}
