package racewit.runtime.jdk;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Records;

/**
 * Pipes, sockets and files. The agent cannot tell which two objects are the ends of one, so every read comes after
 * every write before it.
 */
enum StreamOperation implements Operation {
    WRITE,
    READ,
    /** Hands nothing over, but may call the program back under a lock of the JDK's. */
    LOG;

    private static final Shadow WORLD = new Shadow(null);
    /** Stands for the lock inside a stream, which matters only while the stream runs the program's code. */
    private static final long LOCK_SLOT = 2;

    static Operation of(String method) {
        if (Models.startsWithAny(method, "write", "print", "append", "format", "flush", "close", "send", "connect",
                "shutdown", "create", "delete", "move", "copy", "rename", "mkdir", "newLine", "wakeup", "force")) {
            return WRITE;
        }
        if (Models.startsWithAny(method, "read", "available", "receive", "accept", "select", "exists", "length", "size",
                "lines", "list", "isFile", "isRegular", "notExists", "transferTo", "skip")) {
            return READ;
        }
        return Models.startsWithAny(method, "log", "fine", "config", "info", "warning", "severe") ? LOG : null;
    }

    @Override
    public boolean locate(Call call) {
        call.shadow = WORLD;
        call.name = ClassInfo.of(call.receiver == null ? java.io.File.class : call.receiver.getClass()).nameId();
        return true;
    }

    @Override
    public boolean opens() {
        return this == WRITE;
    }

    @Override
    public void before(Call call) {
        if (this == WRITE && call.receiver != System.out && call.receiver != System.err) {
            call.log(Records.PUBLISH | Flags.SHARED, Channels.ADDITIONS);
        }
    }

    @Override
    public void calledBack(Call call) {
        if (call.receiver != null) {
            call.reached = true;
            call.thread.log.now().add(Records.ACQUIRE | Flags.TRY, call.site, call.visit, lockOf(call), call.name,
                    LOCK_SLOT, 0);
        }
    }

    @Override
    public void after(Call call, Object result) {
        failed(call);
    }

    @Override
    public void failed(Call call) {
        if (call.reached) {
            call.thread.log.add(Records.RELEASE | Flags.LATE, call.site, call.visit + 1, lockOf(call), call.name,
                    LOCK_SLOT, 0);
        }
        if (this == READ) {
            call.log(Records.OBSERVE, Channels.ADDITIONS);
        }
    }

    /** Loggers share their handlers, and those hold the locks. */
    private Shadow lockOf(Call call) {
        return this == LOG ? WORLD : Shadows.of(call.receiver);
    }
}
