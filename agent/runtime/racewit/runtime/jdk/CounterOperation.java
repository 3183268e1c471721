package racewit.runtime.jdk;

import racewit.runtime.state.ShadowExtras;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Offsets;
import racewit.runtime.vm.Records;

/** Latches and semaphores. A latch's count is negated, so that both wait for a count that is high enough. */
enum CounterOperation implements Operation {
    COUNT_DOWN,
    AWAIT,
    RELEASE,
    REDUCE,
    ACQUIRE,
    /** An acquire that does not block. */
    TRY,
    DRAIN,
    LOOK;

    static Operation of(Site site) {
        switch (site.name) {
            case "countDown":
                return COUNT_DOWN;
            case "await":
                return AWAIT;
            case "release":
                return RELEASE;
            case "reducePermits":
                return REDUCE;
            case "acquire":
            case "acquireUninterruptibly":
                return ACQUIRE;
            case "tryAcquire":
                return site.descriptor.contains("TimeUnit") ? ACQUIRE : TRY;
            case "drainPermits":
                return DRAIN;
            case "getCount":
            case "availablePermits":
                return LOOK;
            default:
                return null;
        }
    }

    @Override
    public boolean locate(Call call) {
        call.about(call.target());
        call.name = LockOperation.nameOf(call.base);
        return true;
    }

    @Override
    public boolean opens() {
        return this == COUNT_DOWN || this == RELEASE || this == REDUCE;
    }

    @Override
    public void before(Call call) {
        call.lock();
        ShadowExtras extras = call.shadow.extras();
        if (!extras.counted) {
            extras.counted = true;
            int state = Memory.UNSAFE.getIntVolatile(call.base, Offsets.SYNCHRONIZER_STATE);
            call.log(Records.COUNTER, 0, isLatch(call) ? -state : state, 0);
        }
        if (this == COUNT_DOWN && Memory.UNSAFE.getIntVolatile(call.base, Offsets.SYNCHRONIZER_STATE) == 0) {
            call.ask(NoteFields.TWICE);
        }
        if (opens() && permits(call) >= 0) {
            call.log(Records.COUNT, 0, this == REDUCE ? -permits(call) : permits(call), Integer.MIN_VALUE);
        } else if (this == AWAIT || this == ACQUIRE) {
            call.unlock();
        }
    }

    @Override
    public void after(Call call, Object result) {
        boolean succeeded = call.site.descriptor.endsWith("V") || call.result != 0;
        long needed = this == AWAIT ? 0 : permits(call);
        if (this == DRAIN || this == LOOK && !(isLatch(call) && call.result == 0)) {
            long count = isLatch(call) ? -call.result : call.result;
            call.log(Records.BELOW, 0, 0, count + 1);
            call.log(Records.COUNT, 0, this == DRAIN ? -count : 0, count);
        } else if (this == LOOK) {
            call.log(Records.COUNT, 0, 0, 0);
        } else if (!opens()) {
            boolean mayDeadlock = this == AWAIT && call.thread.locks > 0 && call.site.descriptor.equals("()V");
            call.log(succeeded ? Records.COUNT | (mayDeadlock ? Flags.BLOCKING : 0) : Records.BELOW, 0, -needed,
                    needed);
        }
        call.unblocked();
    }

    private static boolean isLatch(Call call) {
        return call.receiver instanceof java.util.concurrent.CountDownLatch;
    }

    private static long permits(Call call) {
        return call.site.descriptor.startsWith("(I") ? call.number : 1;
    }
}
