package racewit.runtime.jdk;

import java.util.concurrent.Phaser;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.Records;
import racewit.runtime.vm.Traits;

/**
 * A {@code Phaser}, per phase: arrivals commute, and whoever sees a phase end comes after all of them.
 *
 * <p>A subclass may act as a phase ends, on whichever thread arrives last. Its inside is traced instead.
 */
enum PhaserOperation implements Operation {
    REGISTER,
    ARRIVE,
    ARRIVE_AND_AWAIT,
    AWAIT,
    LOOK;

    static Operation of(Site site) {
        if (site.is(Traits.LIBRARY)) {
            return null;
        } else if (site.name.startsWith("arrive")) {
            return site.name.contains("Await") ? ARRIVE_AND_AWAIT : ARRIVE;
        } else if (site.name.startsWith("await")) {
            return AWAIT;
        }
        return site.name.endsWith("egister") || site.name.equals("forceTermination") ? REGISTER : LOOK;
    }

    @Override
    public boolean locate(Call call) {
        call.thread.hide();
        Phaser root = call.receiver.getClass() == Phaser.class ? ((Phaser) call.receiver).getRoot() : null;
        call.thread.show();
        call.about(root != null ? root : call.receiver);
        return root != null && root.getClass() == Phaser.class;
    }

    @Override
    public boolean opens() {
        return this != AWAIT && this != LOOK;
    }

    @Override
    public void before(Call call) {
        call.hideInside();
        call.old = this == AWAIT ? call.number : phase(call);
        if (opens()) {
            call.log(Records.OBSERVE, call.old - 1);
            // Who has registered decides when the phase ends, so a registration keeps its place among the arrivals.
            call.log(Records.PUBLISH | (this == REGISTER ? 0 : Flags.SHARED), call.old);
        }
        if (this == ARRIVE_AND_AWAIT) {
            call.callBack();
        }
    }

    @Override
    public void after(Call call, Object result) {
        if (this == ARRIVE_AND_AWAIT) {
            // A replay that held the thread back any earlier would keep it from arriving.
            call.resume();
        }
        if (this == ARRIVE_AND_AWAIT || this == AWAIT) {
            call.log(Records.OBSERVE, call.old);
        } else if (this == LOOK) {
            long phase = phase(call);
            call.log(Records.OBSERVE, phase - 1);
            call.log(Records.OBSERVE | Flags.SHARED, phase);
        }
    }

    private static long phase(Call call) {
        return ((Phaser) call.base).getPhase() & Integer.MAX_VALUE;
    }
}
