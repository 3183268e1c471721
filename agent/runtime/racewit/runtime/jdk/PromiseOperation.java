package racewit.runtime.jdk;

import java.util.concurrent.CompletableFuture;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/** What the traced inside of a {@code CompletableFuture} does not show: that a thread cannot go on without another. */
enum PromiseOperation implements Operation {
    AWAIT,
    COMPLETE,
    /** It may complete the future in place of whoever does in this run. */
    GIVE_UP;

    private static final long RESULT = Memory.UNSAFE.objectFieldOffset(CompletableFuture.class, "result");

    static Operation of(Site site) {
        if (site.descriptor.startsWith("()") && (site.name.equals("join") || site.name.equals("get"))) {
            return AWAIT;
        } else if (site.name.equals("cancel") || site.name.endsWith("Timeout")) {
            return GIVE_UP;
        }
        boolean completes = site.name.equals("complete") || site.name.equals("completeExceptionally");
        return completes ? COMPLETE : ObjectOperation.ofExecutor(site);
    }

    @Override
    public boolean locate(Call call) {
        ProgramThread thread = call.thread;
        if (this == AWAIT && thread.locks > 0 && !call.site.is(Traits.LIBRARY)) {
            call.about(call.receiver);
            int visit = thread.step(call.site);
            Scheduling.before(thread, call.site, visit, null, 0);
            thread.log.now().sampleStack(call.site, visit)
                    .add(Records.AWAITS, call.site, visit, call.shadow, call.name, RESULT, 0);
            Scheduling.get().mayYetBlock(thread, call.site, visit);
        } else if (this == GIVE_UP || this == COMPLETE && Memory.UNSAFE.getReference(call.receiver, RESULT) != null) {
            call.about(call.receiver);
            call.ask(NoteFields.TWICE);
        }
        return false;
    }
}
