package racewit.runtime.jdk;

import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/**
 * {@code ConcurrentHashMap} and its key set, per key.
 *
 * <p>A key is known by its hash, which the map hands to the agent, so that the agent never calls the program's
 * {@code hashCode}. No lock of the agent's is held: a call is logged as it returns, and its values tell its order.
 */
public enum MapOperation implements Operation {
    GET,
    GET_OR_DEFAULT,
    CONTAINS,
    PUT,
    PUT_IF_ABSENT,
    REMOVE,
    REPLACE,
    /** A remove or replace that expects a value, or the key set's add and remove. They return whether they did. */
    CONDITIONAL,
    COMPUTE_IF_ABSENT,
    COMPUTE,
    MERGE;

    /** Keeps the slots of keys apart from that of the map's monitor. */
    private static final long KEYS = 1L << 62;
    private static final long PRESENT = Values.identity(Boolean.TRUE);

    static Operation of(Model model, Site site) {
        boolean tellsWhether = site.descriptor.endsWith("Z");
        switch (site.name) {
            case "get":
                return GET;
            case "getOrDefault":
                return GET_OR_DEFAULT;
            case "containsKey":
                return CONTAINS;
            case "contains":
                return model == Model.KEY_SET ? CONTAINS : ChannelOperation.LOOK_AT_WHOLE;
            case "put":
                return PUT;
            case "putIfAbsent":
                return PUT_IF_ABSENT;
            case "add":
                return CONDITIONAL;
            case "remove":
                return tellsWhether ? CONDITIONAL : REMOVE;
            case "replace":
                return tellsWhether ? CONDITIONAL : REPLACE;
            case "computeIfAbsent":
                return COMPUTE_IF_ABSENT;
            case "compute":
            case "computeIfPresent":
                return COMPUTE;
            case "clear":
                return ChannelOperation.CLEAR;
            case "merge":
                return MERGE;
            default:
                return ChannelOperation.ofWhole(site);
        }
    }

    /** The map has worked out the hash of a key. The first is that of the call's own key. */
    public static void hashed(Call call, int hash) {
        if (call.slot == 0) {
            call.slot = KEYS | (call.first instanceof String ? spread((String) call.first) << 32 : 0)
                    | hash & 0xffff_ffffL;
        }
    }

    /** Short strings collide in their own hashes too often. */
    static long spread(String key) {
        int hash = 0;
        for (int i = Math.max(0, key.length() - 16); i < key.length(); i++) {
            hash = (hash ^ key.charAt(i)) * 0x0100_0193;
        }
        return hash >>> 3;
    }

    @Override
    public void before(Call call) {
        if (this == PUT || this == PUT_IF_ABSENT || this == CONDITIONAL || this == COMPUTE_IF_ABSENT) {
            Inputs.settleKeyHash(call, call.first);
        }
        // A thread that looks at the whole map can see the change before it is logged.
        boolean changes = this != GET && this != GET_OR_DEFAULT && this != CONTAINS && this != COMPUTE_IF_ABSENT;
        if (changes && call.isAsked(NoteFields.AS_A_WHOLE)) {
            call.log(Records.PUBLISH | Flags.SHARED, Channels.ADDITIONS);
        }
    }

    /** The map is about to run the function, and holds the key's bin locked. */
    @Override
    public void point(Call call, Object subject) {
        if (!call.reached && call.slot != 0 && (this == COMPUTE_IF_ABSENT || this == COMPUTE || this == MERGE)) {
            call.reached = true;
            call.log(Records.ACQUIRE, call.slot);
            log(call, Records.KEY_READ | (this == COMPUTE_IF_ABSENT ? 0 : Flags.BLIND), 0, 0);
        }
    }

    @Override
    public void after(Call call, Object result) {
        if (call.slot == 0) {
            return;
        }
        long returned = Values.identity(result);
        long given = Values.identity(call.second);
        if (call.reached) {
            log(call, Records.KEY_WRITE | Flags.BLIND, returned, 0);
            failed(call);
        } else if (this == CONDITIONAL) {
            conditional(call);
        } else if (this == CONTAINS || this == GET_OR_DEFAULT && result == call.second) {
            call.ask(NoteFields.FOR_PRESENCE);
            log(call, this == CONTAINS ? Records.KEY_PRESENT : Records.KEY_READ | Flags.BLIND, call.result, 0);
        } else if (this == PUT) {
            log(call, call.site.is(Traits.DISCARDED) ? Records.KEY_WRITE : Records.KEY_UPDATE, given, returned);
        } else if (this == MERGE || this == PUT_IF_ABSENT && result == null) {
            log(call, Records.KEY_UPDATE, given, 0);
        } else if (result != null && (this == REMOVE || this == REPLACE)) {
            log(call, Records.KEY_UPDATE, this == REMOVE ? 0 : given, returned);
        } else {
            log(call, Records.KEY_READ, returned, 0);
        }
    }

    @Override
    public void failed(Call call) {
        if (call.reached) {
            call.thread.log.add(Records.RELEASE | call.lateness(), call.site, call.closingVisit(), call.shadow,
                    call.name, call.slot, 0);
        }
    }

    private static void conditional(Call call) {
        boolean adds = call.site.name.equals("add");
        if (call.result == 0 && call.second != null) {
            log(call, Records.KEY_READ | Flags.BLIND, 0, 0);
        } else if (call.result == 0) {
            call.ask(NoteFields.FOR_PRESENCE);
            log(call, Records.KEY_PRESENT, adds ? 1 : 0, 0);
        } else if (adds) {
            log(call, Records.KEY_UPDATE, PRESENT, 0);
        } else {
            long stored = call.site.name.equals("remove") ? 0 : Values.identity(call.second);
            log(call, Records.KEY_UPDATE | Flags.BLIND, stored, 1);
        }
    }

    private static void log(Call call, int head, long value, long old) {
        call.log(head | Flags.VOLATILE | Flags.LOOSE | call.thread.flagsAt(call.site), call.slot, value, old);
    }
}
