// expect race: BillionsOfAccesses$Flag.isSet
// More than two billion unlogged accesses in a row. The write of the data still comes before that of the flag.
public class BillionsOfAccesses {
    static final class Data {
        int value;
    }

    static final class Flag {
        boolean isSet;
    }

    static long state;

    static void burn(Data own, int turns) {
        for (int i = 0; i < turns; i++) {
            own.value += i;
        }
    }

    static void publish(Data data, Flag flag, int before, int between) {
        Data own = new Data();
        burn(own, before);
        data.value = 1;
        burn(own, between);
        flag.isSet = true;
    }

    public static void main(String[] args) throws InterruptedException {
        Data data = new Data();
        Flag flag = new Flag();
        Thread reader = new Thread(() -> {
            try {
                Thread.sleep(25_000);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            state = flag.isSet ? data.value : 0;
        });
        reader.start();
        for (int i = 0; i < 6_000; i++) {
            publish(new Data(), new Flag(), 1, 1);
        }
        publish(data, flag, 1_000_000_000, 100_000_000);
        reader.join();
    }
}
