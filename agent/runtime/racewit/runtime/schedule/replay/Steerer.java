package racewit.runtime.schedule.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.LogicalThread;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.IdentityList;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.PlanAim;
import racewit.runtime.vm.PlanHeader;

/** Steers a run to its plan's {@link Aim}s, each while its test runs. */
final class Steerer {
    private static final Aim[] NONE = {};

    /**
     * A thread that has been woken looks blocked until it gets a core, so the others must stay still for so long. A
     * search can afford to be wrong now and then, and a witness cannot.
     */
    private static final long SETTLING = 60 * PrefixWatch.MILLIS;
    private static final long SETTLING_IN_SEARCH = 20 * PrefixWatch.MILLIS;
    private static final long SETTLING_WHEN_WARM = PrefixWatch.MILLIS;

    /** Whether a race that is reached is left standing. */
    final boolean leavesStanding;
    volatile long settling = SETTLING;

    private final Replay replay;
    private final FlatPlan flat;

    /** By test: where the words of its aims begin, and how many trials it has had before its last. */
    private final Map<String, List<Integer>> starts = new HashMap<>();
    private final Map<String, Integer> runs = new HashMap<>();
    /** The test that this trial is for, if there are trials. Those that it depends on may run first. */
    private String subject;
    /** A test that repeats itself is steered only once. */
    private final Set<String> begun = new HashSet<>();

    /** By the number of a thread, since the present aims were taken up. */
    private final Map<Integer, Long> delays = new HashMap<>();
    private final IdentityList<Hold> holds = new IdentityList<>();
    private volatile Aim[] aims = NONE;
    private volatile boolean hurries;
    private LogicalThread test;

    Steerer(Replay replay, FlatPlan flat) {
        this.replay = replay;
        this.flat = flat;
        leavesStanding = flat.number(PlanHeader.HOLDS) != 0;
        long[] keys = new long[3 * flat.length(PlanHeader.AIMS)];
        for (int i = 0, start = flat.items(PlanHeader.AIMS); i < keys.length; start += PlanAim.WORDS) {
            keys[i++] = flat.words[start + PlanAim.AT];
            keys[i++] = flat.words[start + PlanAim.UNTIL];
            keys[i++] = flat.words[start + PlanAim.GATE];
            starts.putIfAbsent(flat.text(start + PlanAim.TEST), new ArrayList<>());
            starts.get(flat.text(start + PlanAim.TEST)).add(start);
        }
        Sites.watch(keys);
    }

    /** Takes up the aims that hold in all of the run. Gives whether there are any. */
    boolean begin() {
        return takeUp("");
    }

    synchronized void testBegins(ThreadState thread, String id) {
        if ((subject == null || subject.equals(id)) && begun.add(id) && takeUp(id)) {
            test = thread.logical;
        }
    }

    synchronized void trialBegins(String id) {
        runs.put(id, runs.getOrDefault(id, -1) + 1);
        subject = id;
        begun.clear();
    }

    synchronized void ended(ThreadState thread) {
        if (thread.logical == test) {
            stop();
        }
    }

    void stop() {
        aims = NONE;
        hurries = false;
        Scheduling.hearAll(false);
    }

    private synchronized boolean takeUp(String id) {
        int run = runs.getOrDefault(id, 0);
        List<Aim> due = new ArrayList<>();
        delays.clear();
        for (int start : starts.getOrDefault(id, List.of())) {
            if (flat.number(start + PlanAim.RUN) == run) {
                boolean meets = flat.number(start + PlanAim.MEETS) != 0;
                due.add(meets ? new Meeting(this, flat, start) : new Pause(this, flat, start, due.size()));
                hurries = flat.number(start + PlanAim.HURRIES) != 0;
            }
        }
        if (!due.isEmpty()) {
            settling = run > 0 ? SETTLING_WHEN_WARM : hurries ? SETTLING_IN_SEARCH : SETTLING;
            aims = due.toArray(NONE);
            Scheduling.hearAll(true);
        }
        return !due.isEmpty();
    }

    /** Whether sleeps go by the {@link Clock}. */
    boolean hurries() {
        return hurries;
    }

    boolean isActive() {
        return aims != NONE;
    }

    void before(ThreadState thread, Site site, int visit, Shadow subject, long slot, Object monitor) {
        for (Aim aim : aims) {
            if (aim.hears(site.key)) {
                thread.hide();
                aim.before(new Arrival(thread, site, visit, subject, slot, monitor));
                thread.show();
            }
        }
    }

    void after(ThreadState thread, Site site) {
        for (Aim aim : aims) {
            if (aim.hears(site.key)) {
                thread.hide();
                aim.after(thread);
                thread.show();
            }
        }
    }

    /** The threads of a race are both about to make their accesses, in this order. */
    void meet(Arrival first, Arrival second) {
        boolean isSwapped = flat.number(PlanHeader.IS_SWAPPED) != 0;
        show(isSwapped ? second : first, 0);
        show(isSwapped ? first : second, 1);
        reach("; \"" + first.thread.name() + "\" goes first");
    }

    void reach(String detail) {
        replay.settleSteered(detail);
    }

    void show(Arrival arrival, int role) {
        if (!TestReplay.isStored()) {
            Native.standsAt(arrival.thread.javaThread, arrival.thread.name(), role, arrival.visit);
        }
    }

    /** For how long a thread has been held up so far, in all. */
    synchronized long delayOf(ThreadState thread) {
        return delays.getOrDefault(thread.number, 0L);
    }

    synchronized void hasHeld(ThreadState thread, long nanos) {
        delays.put(thread.number, delayOf(thread) + nanos);
        if (!TestReplay.isStored()) {
            Native.delayed(delayOf(thread));
        }
    }

    synchronized void add(Hold hold) {
        holds.add(hold);
    }

    synchronized void remove(Hold hold) {
        holds.remove(hold);
    }

    synchronized boolean isFirst(Hold hold) {
        Hold first = holds.get(0);
        for (int i = 1; i < holds.size(); i++) {
            first = holds.get(i).rank < first.rank ? holds.get(i) : first;
        }
        return first == hold;
    }
}
