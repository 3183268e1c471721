/** Two threads, one after the other in time, on state that is shared already. `detail.rs` writes the subclasses. */
abstract class Case {
    static final class State {
        final int[] a = new int[700];
        final java.util.Map<Integer, Integer> m = new java.util.HashMap<>();
        final java.util.concurrent.CountDownLatch done = new java.util.concurrent.CountDownLatch(1);
        volatile boolean isDone;
        int field;
        int other;
    }

    interface Work {
        void run() throws Exception;
    }

    abstract int touch();

    abstract void first(State s, State own) throws Exception;

    abstract void second(State s, State own) throws Exception;

    final void run() throws InterruptedException {
        State[] states = {new State(), new State(), new State()};
        start(() -> {
            touch();
            for (State state : states) {
                state.a[0] = state.field;
                for (int key = 0; key < 18; key++) {
                    state.m.put(key, key);
                }
            }
        }).join();
        touch();
        for (State state : states) {
            java.util.Objects.hash(state.a[0], state.field, state.m.size());
        }
        Thread one = start(() -> first(states[0], states[1]));
        Thread.sleep(15);
        Thread other = start(() -> second(states[0], states[2]));
        one.join();
        other.join();
    }

    /** After this, a thread's reads of what is constant are left out. */
    static void synchroniseOften(State own) {
        for (int i = 0; i < 300; i++) {
            own.isDone = false;
        }
    }

    private static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }
}
