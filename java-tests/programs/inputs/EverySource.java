// Each source of inputs guards an unlocked write of its own, except the generator whose seed is fixed.
// expect race: EverySource.byProperty
// expect race: EverySource.byDefault
// expect race: EverySource.byFlag
// expect race: EverySource.byEnvironment
// expect race: EverySource.byBound
// expect race: EverySource.byChance
// expect race: EverySource.byClock
// jvm: -Dlevel=3

import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

public class EverySource {
    static int byProperty;
    static int byDefault;
    static int byFlag;
    static int byEnvironment;
    static int byBound;
    static int byChance;
    static int byClock;
    static int bySeed;
    static int pastBound;

    public static void main(String[] args) throws Exception {
        Thread reader = new Thread(() -> System.out.println(
                byProperty + byDefault + byFlag + byEnvironment + byBound + byChance + byClock + bySeed + pastBound));
        reader.start();
        if (Long.parseLong(System.getProperty("level")) == 5_000_000_000L) {
            byProperty = 1;
        }
        if (Integer.getInteger("absent", 4) == -77) {
            byDefault = 1;
        }
        if (Boolean.getBoolean("verbose")) {
            byFlag = 1;
        }
        if (Boolean.parseBoolean(System.getenv("EVERY_SOURCE_IS_FAST"))) {
            byEnvironment = 1;
        }
        int draw = ThreadLocalRandom.current().nextInt(10, 1_000_000);
        if (draw == 999_999) {
            byBound = 1;
        } else if (draw == 1_000_000) {
            pastBound = 1;
        }
        if (Math.random() < 1e-9) {
            byChance = 1;
        }
        if (System.currentTimeMillis() % 65_536 == 77) {
            byClock = 1;
        }
        if (new Random(42).nextInt() == 7) {
            bySeed = 1;
        }
        reader.join();
    }
}
