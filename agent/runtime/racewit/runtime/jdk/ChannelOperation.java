package racewit.runtime.jdk;

import racewit.runtime.state.Site;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** Calls that publish or observe: futures, adders, shutdown hooks, and concurrent collections as a whole. */
enum ChannelOperation implements Operation {
    /** Completes or cancels a future. */
    COMPLETE,
    /** Waits for a future. */
    AWAIT,
    /** Asks a future whether it is done. */
    POLL,
    ADD,
    SUM,
    ADD_SHUTDOWN_HOOK,
    /** Only a step, so that a replay can keep the JVM from ending. */
    EXIT,
    LOOK_AT_WHOLE,
    CHANGE_WHOLE,
    /** Empties a concurrent map. */
    CLEAR;

    static Operation of(Model model, Site site) {
        String name = site.name;
        if (model == Model.RUNTIME) {
            return name.equals("addShutdownHook") ? ADD_SHUTDOWN_HOOK
                    : name.equals("exit") || name.equals("halt") ? EXIT : null;
        }
        if (model == Model.ADDER) {
            return Models.startsWithAny(name, "add", "inc", "dec", "accumulate", "reset") ? ADD : SUM;
        }
        if (name.equals("cancel") || site.is(Traits.INSIDE) && name.startsWith("set")) {
            return COMPLETE;
        }
        if (site.is(Traits.INSIDE) || Models.startsWithAny(name, "isDone", "isCancelled", "state")
                || name.endsWith("Now")) {
            return POLL;
        }
        return name.equals("get") ? AWAIT : null;
    }

    static Operation ofWhole(Site site) {
        return ContainerOperation.changes(site.name) || site.name.equals("drainTo") ? CHANGE_WHOLE : LOOK_AT_WHOLE;
    }

    @Override
    public boolean locate(Call call) {
        if (this != EXIT) {
            call.about(this == ADD_SHUTDOWN_HOOK ? call.first == null ? call.receiver : call.first : call.target());
        }
        return true;
    }

    @Override
    public boolean opens() {
        return this != AWAIT && this != POLL && this != SUM && this != LOOK_AT_WHOLE && this != CLEAR;
    }

    @Override
    public void before(Call call) {
        if (this == EXIT) {
            call.thread.log.now().add(Records.MARK, call.site, call.visit, 0);
            return;
        }
        if (this != AWAIT && this != CLEAR) {
            call.lock();
        }
        switch (this) {
            case COMPLETE:
                call.log(Records.OBSERVE, Channels.ADDITIONS);
                call.log(Records.PUBLISH, Channels.ADDITIONS);
                break;
            case ADD:
                call.log(Records.PUBLISH | Flags.SHARED, Channels.ADDITIONS);
                break;
            case ADD_SHUTDOWN_HOOK:
                // The hooks start in the order of their identity hashes.
                Inputs.settleHash(call, call.first);
                call.shadow.extras().isHook = true;
                call.log(Records.PUBLISH, Channels.ADDITIONS);
                break;
            case LOOK_AT_WHOLE:
                WholeLooks.announce(call.thread, call.shadow);
                break;
            case CLEAR:
                call.ask(NoteFields.TO_CLEAR);
                call.log(Records.PUBLISH | Flags.SHARED, Channels.ADDITIONS);
                break;
            case CHANGE_WHOLE:
                call.ask(NoteFields.IN_BULK);
                observeWhole(call);
                call.log(Records.PUBLISH, Channels.BULK);
                call.log(Records.PUBLISH, Channels.ADDITIONS);
                call.log(Records.PUBLISH, Channels.REMOVALS);
                break;
            default:
                break;
        }
    }

    @Override
    public void after(Call call, Object result) {
        if (this == AWAIT) {
            boolean isUntimed = call.site.descriptor.startsWith("()");
            call.log(Records.OBSERVE | (isUntimed ? Flags.BLOCKING : 0), Channels.ADDITIONS);
            call.unblocked();
        } else if (this == CLEAR) {
            call.log(Records.CLEAR, 0);
        } else if (this == POLL || this == SUM) {
            call.log(Records.OBSERVE | (this == SUM ? Flags.SHARED : 0), Channels.ADDITIONS);
        } else if (this == LOOK_AT_WHOLE || this == CHANGE_WHOLE) {
            observeWhole(call);
        }
    }

    /** The function that a collection calls back gets elements that other threads added. */
    @Override
    public void calledBack(Call call) {
        if (this == LOOK_AT_WHOLE) {
            call.calledBack = false;
            observeWhole(call);
            call.calledBack = true;
        }
        Operation.super.calledBack(call);
    }

    /** A future that failed or was cancelled has been waited for all the same. */
    @Override
    public void failed(Call call) {
        if (this == AWAIT || this == POLL) {
            call.log(Records.OBSERVE, Channels.ADDITIONS);
        }
    }

    static void observeWhole(Call call) {
        WholeLooks.announce(call.thread, call.shadow);
        call.log(Records.OBSERVE, Channels.ADDITIONS);
        if (call.base instanceof java.util.Queue) {
            call.log(Records.OBSERVE, Channels.REMOVALS);
        }
    }
}
