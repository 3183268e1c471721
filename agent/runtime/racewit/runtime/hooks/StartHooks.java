package racewit.runtime.hooks;

import racewit.runtime.jdk.Console;
import racewit.runtime.jdk.Inputs;
import racewit.runtime.jdk.Model;
import racewit.runtime.jdk.Models;
import racewit.runtime.jdk.ProgramThread;
import racewit.runtime.jdk.SystemCall;
import racewit.runtime.jdk.Threads;
import racewit.runtime.record.Rereads;
import racewit.runtime.record.Stretch;
import racewit.runtime.schedule.AgentThreads;
import racewit.runtime.schedule.Scheduler;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.schedule.replay.PlanScheduler;
import racewit.runtime.schedule.replay.TestReplay;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.Cards;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Dealer;
import racewit.runtime.state.ElementCells;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Sites;
import racewit.runtime.state.StackBudget;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.StandIns;
import racewit.runtime.state.ThreadTable;
import racewit.runtime.state.Trail;
import racewit.runtime.state.Values;
import racewit.runtime.state.Visits;
import racewit.runtime.vm.Counter;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.Offsets;
import racewit.runtime.vm.PlanCodes;

/** What the Rust side calls to start the runtime, and a replay. */
public final class StartHooks {
    private StartHooks() {
    }

    /** Called on the main thread, once the JVM is up. */
    public static void start(long clockAddress, boolean record, boolean fullDetail, boolean replay) {
        Native.link();
        Agent.configure(clockAddress, record, fullDetail);
        // A class that a hook initialises could be half done when the next hook needs it.
        Class<?>[] eager = {
            Memory.class, Counter.class, ProgramThread.class, Shadow.class, ClassInfo.class, Shadows.class, Sites.class,
            Models.class, Offsets.class, Threads.class, Inputs.class, IdentityList.class, ThreadTable.class,
            Card.class, SmallHooks.class, Visits.class, StackBudget.class, Values.class, Scheduling.class,
            Scheduler.Waited.class, Console.class, Model.class, SystemCall.class, Cards.class, FastPaths.class,
            Stretch.class, Rereads.class, StandIn.class, StandIns.class, Dealer.class, Trail.class,
            ElementCells.class,
        };
        for (Class<?> type : eager) {
            Memory.UNSAFE.ensureClassInitialized(type);
        }
        if (!replay) {
            // It uses up the id that a replay's own thread will take, so that the program's threads keep theirs.
            AgentThreads.create(null);
        }
        ProgramThread.adopt(Thread.currentThread(), false);
        Agent.live = true;
    }

    /** Forces a plan from the start of the main thread. */
    public static void replay(long[] words, String[] texts) {
        PlanScheduler.start(words, texts, PlanCodes.THREAD, "main");
    }

    /** Forces one on the test that this thread runs. */
    public static void replayStored(long[] words, String[] texts, String test) {
        TestReplay.force(words, texts, test);
    }

    /** Ends that replay, and says how it went. */
    public static String endStored() {
        return TestReplay.release();
    }
}
