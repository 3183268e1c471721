package racewit.runtime.jdk;

import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Site;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Names;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** Calls that mean the same on objects of many classes. */
public enum ObjectOperation implements Operation {
    CLONE,
    IDENTITY_HASH,
    /** Gives a number that no seed of the agent's can make again. */
    RANDOM,
    /** Only a step, at which a plan can hold the thread. What the call does is traced inside it. */
    STEP,
    /** May give a reference that the collector has cleared. */
    COLLECT,
    /** Hands a task to an executor. It orders nothing by itself, but a report says where it happened. */
    SUBMIT;

    static boolean mayApply(Site site) {
        return site.name.equals("clone") || site.name.equals("hashCode");
    }

    static Operation of(ClassInfo info, Site site) {
        if (site.signature.equals("hashCode()I")) {
            return site.is(Traits.SUPER) && site.owner.equals("java.lang.Object") || info.hashesByIdentity()
                    ? IDENTITY_HASH : null;
        }
        boolean copiesFields = info.elementType != 0 || Models.tableOf(info).model == null;
        return site.signature.equals("clone()Ljava/lang/Object;") && copiesFields ? CLONE : null;
    }

    static Operation ofExecutor(Site site) {
        boolean submits = Models.startsWithAny(site.name, "execute", "submit", "schedule", "fork", "invoke")
                || site.name.endsWith("Async");
        return submits && !site.is(Traits.LIBRARY) ? SUBMIT : null;
    }

    @Override
    public boolean locate(Call call) {
        if (this == SUBMIT && Agent.recording) {
            Object task = call.first != null ? call.first : call.receiver;
            int visit = call.thread.visit(call.site);
            call.thread.log.sampleStack(call.site, visit)
                    .add(Records.SUBMIT, call.site, visit, 0, 0, Tests.identityOf(task), taskId(task), 0);
        } else if (this == CLONE) {
            call.about(call.receiver);
        }
        return this != SUBMIT;
    }

    /** Tasks of one class are mostly submitted at one place, and a class costs less to tell than an object. */
    public static long taskId(Object task) {
        return task == null ? 0 : ClassInfo.of(task.getClass()).statics().id;
    }

    @Override
    public boolean opens() {
        return true;
    }

    @Override
    public void before(Call call) {
        if (this == IDENTITY_HASH) {
            Inputs.settleHash(call, call.receiver != null ? call.receiver : call.first);
        }
        if (this != CLONE || !Agent.recording) {
            return;
        }
        ClassInfo info = call.binding.receiver;
        if (info.elementType != 0) {
            RangeOperation.readAll(call, call.receiver);
            return;
        }
        call.lock();
        for (ClassInfo own = info; !own.isJdk; own = own.parent) {
            for (Field field : own.declaredFields()) {
                if (!field.isStatic && !field.isFinal && !field.name.startsWith(Names.FIELDS)) {
                    int head = Records.READ | call.thread.flagsAt(call.site) | (field.isVolatile ? Flags.VOLATILE : 0);
                    long value = Values.read(call.receiver, field.offset, field.type);
                    call.thread.log.access(head, call.site, call.visit, call.shadow, field.nameId(), field.offset,
                            value, 0);
                }
            }
        }
    }

    @Override
    public void after(Call call, Object result) {
        if (this == CLONE) {
            // The copy's shadow field would keep the original alive.
            long offset = call.binding.receiver.shadowOffset;
            if (offset > 0 && result != null && result != call.receiver
                    && result.getClass() == call.receiver.getClass()) {
                Memory.UNSAFE.compareAndSetReference(result, offset, call.shadow, null);
            }
        } else if (this == COLLECT && result != null) {
            call.thread.log.now().add(Records.COLLECTED, call.site, 0, 0);
        } else if (this == RANDOM) {
            call.result = Inputs.feed(call.thread, call.site, call.visit, call.result);
            Inputs.log(call.thread, call.site, call.visit, call.result);
        }
    }
}
