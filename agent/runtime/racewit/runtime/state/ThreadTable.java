package racewit.runtime.state;

import racewit.runtime.vm.IdentityList;

/** The threads whose threads have not ended, by number. */
public final class ThreadTable {
    private static final int BUCKETS = 1 << 12;
    private static final ThreadState[] TABLE = new ThreadState[BUCKETS];

    private ThreadTable() {
    }

    public static synchronized void add(ThreadState thread) {
        thread.next = TABLE[thread.number % BUCKETS];
        TABLE[thread.number % BUCKETS] = thread;
    }

    public static synchronized void remove(ThreadState thread) {
        ThreadState before = TABLE[thread.number % BUCKETS];
        if (before == thread) {
            TABLE[thread.number % BUCKETS] = thread.next;
        } else {
            while (before.next != thread) {
                before = before.next;
            }
            before.next = thread.next;
        }
        thread.next = null;
    }

    /** Null if there is none. */
    public static synchronized ThreadState numbered(int number) {
        ThreadState thread = TABLE[number % BUCKETS];
        while (thread != null && thread.number != number) {
            thread = thread.next;
        }
        return thread;
    }

    public static synchronized ThreadState[] all() {
        IdentityList<ThreadState> found = new IdentityList<>();
        for (ThreadState first : TABLE) {
            for (ThreadState thread = first; thread != null; thread = thread.next) {
                found.add(thread);
            }
        }
        ThreadState[] all = new ThreadState[found.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = found.get(i);
        }
        return all;
    }
}
