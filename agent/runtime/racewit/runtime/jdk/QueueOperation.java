package racewit.runtime.jdk;

import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Records;

/** First-in, first-out queues, per element. */
public final class QueueOperation implements Operation {
    private final boolean adds;
    /** Whether the queue's own code says when the call takes effect. If not, the agent's lock does. */
    private final boolean pointed;
    private final long capacityOffset;
    private final long itemsOffset;

    private QueueOperation(boolean adds, Model model, ClassInfo info) {
        this.adds = adds;
        pointed = model == Model.QUEUE;
        ClassInfo queue = info.jdkAncestor();
        capacityOffset = Values.offsetOf(queue.type(), "capacity");
        itemsOffset = Values.offsetOf(queue.type(), "items");
    }

    static Operation of(Model model, ClassInfo info, Site site) {
        switch (site.name) {
            case "add":
            case "offer":
            case "put":
                return new QueueOperation(true, model, info);
            case "take":
            case "poll":
                return new QueueOperation(false, model, info);
            case "remove":
                return site.descriptor.startsWith("()") ? new QueueOperation(false, model, info)
                        : ChannelOperation.CHANGE_WHOLE;
            default:
                return ChannelOperation.ofWhole(site);
        }
    }

    /** An element is logged and becomes visible as one step, for those who find the queue empty. */
    @Override
    public void before(Call call) {
        if (adds || !call.binding.interruptible) {
            call.lock();
        }
        if (adds && !pointed && call.first != null) {
            point(call, null);
        }
    }

    @Override
    public void point(Call call, Object taken) {
        call.reached = true;
        if (adds) {
            call.log(Records.PUT, capacity(call.base), Values.identity(call.first), 0);
        } else {
            call.log(Records.TAKE, 0, Values.identity(taken), 0);
        }
    }

    @Override
    public void after(Call call, Object result) {
        if (!pointed && result != null) {
            point(call, result);
        } else if (!call.reached) {
            ChannelOperation.observeWhole(call);
        }
        call.unblocked();
    }

    @Override
    public void failed(Call call) {
        if (!call.reached && !call.binding.interruptible) {
            ChannelOperation.observeWhole(call);
        }
    }

    private int capacity(Object queue) {
        if (itemsOffset != 0) {
            return ((Object[]) Memory.UNSAFE.getReference(queue, itemsOffset)).length;
        }
        return capacityOffset == 0 ? Integer.MAX_VALUE : Memory.UNSAFE.getInt(queue, capacityOffset);
    }
}
