// Two increments with no lock.

public class Counter {
    static int hits;

    static void first() throws Exception {
        hits++;
    }

    static void second() throws Exception {
        hits++;
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(Counter::first, Counter::second);
    }
}
