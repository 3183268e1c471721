// Two threads go through the same few critical sections so often that the analysis leaves most out. The race comes
// after them, at a line that depends on what they saw: a replay must keep their order.
// expect race: RepeatedSections.last

public class RepeatedSections {
    static final int ROUNDS = 60_000;
    static final Tally[] TALLIES = {new Tally(), new Tally(), new Tally()};
    static int last;

    static final class Tally {
        int count;

        synchronized int add(int amount) {
            count += amount;
            return count;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread bystander = new Thread(() -> last = 1);
        Thread one = new Thread(() -> work(1));
        Thread other = new Thread(() -> {
            if (work(2) % 2 == 0) {
                last = 2;
            } else {
                last = 3;
            }
        });
        bystander.start();
        one.start();
        other.start();
        one.join();
        other.join();
        bystander.join();
        System.out.println(TALLIES[0].count);
    }

    static int work(int amount) {
        int seen = 0;
        for (int round = 0; round < ROUNDS; round++) {
            seen += TALLIES[round % TALLIES.length].add(amount) % 3;
        }
        return seen;
    }
}
