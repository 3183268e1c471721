package racewit.runtime.jdk;

import java.io.File;
import java.io.FileDescriptor;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Records;

/**
 * Input and output, where the JDK calls the operating system. Each file, each name of a file and each connection
 * within this JVM is a channel, on which a read follows the writes before it. All that leads out of the JVM is one.
 */
public enum SystemCall implements Operation {
    READ,
    WRITE,
    /** From one descriptor to another. */
    TRANSFER,
    LISTEN,
    CONNECT,
    ACCEPT,
    /** Asks about a path. */
    LOOK_UP,
    /** Makes, removes or changes what is at a path. */
    CHANGE,
    /** Either, by its flags. */
    OPEN;

    private static final Shadow SYSTEM = Shadows.ofNothing();
    private static final int NAME = Native.name(Names.SYSTEM);
    private static final long NUMBER = Memory.UNSAFE.objectFieldOffset(FileDescriptor.class, "fd");
    private static final long PATH = Memory.UNSAFE.objectFieldOffset(File.class, "path");

    /** The bit that marks the channels of names. */
    private static final long NAMES = 1L << 40;

    /** The flags of {@code open} that ask for more than reading. */
    private static final int WRITING = 3;

    static Operation of(Site site) {
        String name = site.name;
        if (site.owner.endsWith("FileSystem") || site.owner.endsWith("NativeDispatcher") || name.equals("open0")) {
            return ofPath(site);
        } else if (Models.startsWithAny(name, "read", "pread", "receive", "available", "skip", "length", "size", "lock",
                "map")) {
            return READ;
        } else if (Models.startsWithAny(name, "write", "pwrite", "send", "close", "preClose", "shutdown", "truncate",
                "setLength", "release", "force")) {
            return WRITE;
        }
        return name.startsWith("transfer") ? TRANSFER : name.startsWith("connect") ? CONNECT
                : name.startsWith("accept") ? ACCEPT : name.equals("listen") ? LISTEN : null;
    }

    private static Operation ofPath(Site site) {
        if (site.name.equals("open0")) {
            return site.owner.endsWith("InputStream") ? LOOK_UP : CHANGE;
        } else if (Models.startsWithAny(site.name, "is", "resolve", "compare", "hashCode", "copyTo", "getSpace")) {
            return null;
        }
        boolean asks = Models.startsWithAny(site.name, "get", "has", "check", "list", "stat", "lstat", "access",
                "exists", "readlink", "realpath", "opendir");
        return asks ? LOOK_UP : site.name.equals("open") ? OPEN : CHANGE;
    }

    @Override
    public boolean locate(Call call) {
        call.shadow = SYSTEM;
        call.name = NAME;
        return true;
    }

    @Override
    public boolean opens() {
        return this != READ && this != ACCEPT && this != LOOK_UP;
    }

    @Override
    public void before(Call call) {
        if (!Agent.recording) {
            return;
        }
        switch (this) {
            case READ -> call.slot = channel(call, call.first);
            case WRITE -> publish(call, channel(call, call.first));
            case TRANSFER -> {
                call.slot = channel(call, call.first);
                call.old = channel(call, call.second);
                publish(call, call.slot);
                publish(call, call.old);
            }
            case LISTEN -> {
                // This tells the Rust side of the port.
                channel(call, call.first);
                publish(call, Channels.LISTENERS);
            }
            case CONNECT -> publish(call, Channels.CALLERS);
            case CHANGE, OPEN -> {
                if (this == CHANGE || (call.number & WRITING) != 0) {
                    announceChange(call, pathOf(call, call.first));
                    announceChange(call, pathOf(call, call.second));
                }
            }
            default -> { }
        }
    }

    @Override
    public void after(Call call, Object result) {
        failed(call);
    }

    /** An error is an answer too. */
    @Override
    public void failed(Call call) {
        if (!Agent.recording) {
            return;
        }
        switch (this) {
            case READ -> observe(call, call.slot);
            case TRANSFER -> {
                observe(call, call.slot);
                observe(call, call.old);
            }
            case CONNECT -> observe(call, Channels.LISTENERS);
            case ACCEPT -> observe(call, Channels.CALLERS);
            case LOOK_UP, CHANGE, OPEN -> lookUp(call, pathOf(call, call.first));
            default -> { }
        }
    }

    private static void announceChange(Call call, String path) {
        if (path != null) {
            int slash = path.lastIndexOf('/');
            publish(call, channelOfName(path));
            long folder = Native.channelAt(slash < 0 ? "." : path.substring(0, slash + 1));
            if (folder != 0) {
                publish(call, folder + 1);
            }
        }
    }

    /** The answer can depend on the name, on a file's contents, and on a folder's entries. */
    private static void lookUp(Call call, String path) {
        long file = path == null ? 0 : Native.channelAt(path);
        if (path != null) {
            observe(call, channelOfName(path));
        }
        if (file != 0) {
            observe(call, file);
            observe(call, file + 1);
        }
    }

    /** Only its last part counts, which is the same however the path is written. */
    private static long channelOfName(String path) {
        return NAMES | path.substring(path.lastIndexOf('/') + 1).hashCode() & 0xffff_ffffL;
    }

    private static String pathOf(Call call, Object argument) {
        if (argument instanceof File) {
            return (String) Memory.UNSAFE.getReference(argument, PATH);
        }
        call.thread.hide();
        String path = argument instanceof String || argument instanceof java.nio.file.Path ? argument.toString() : null;
        call.thread.show();
        return path;
    }

    /** Takes a descriptor, or else uses the receiver's. A connection that has been reset no longer has a peer. */
    private static long channel(Call call, Object argument) {
        long field = argument instanceof FileDescriptor || call.receiver == null ? 0
                : Values.offsetOf(call.site.ownClass(call.thread), "fd");
        Object descriptor = field == 0 ? argument : Memory.UNSAFE.getReference(call.receiver, field);
        if (!(descriptor instanceof FileDescriptor)) {
            return 0;
        }
        ShadowExtras extras = Shadows.of(descriptor).extras();
        if (extras.channel == 0) {
            extras.channel = Native.channelOf(Memory.UNSAFE.getInt(descriptor, NUMBER));
        }
        return extras.channel;
    }

    private static void publish(Call call, long channel) {
        call.log(Records.PUBLISH | Flags.SHARED, channel);
    }

    private static void observe(Call call, long channel) {
        call.log(Records.OBSERVE | Flags.BLIND, channel);
    }
}
