// Each operator, on two inputs, must give in the solver what it gives in the JVM. The inputs are pinned to the values
// that they were given, so the solver can find another result only where its arithmetic is not Java's.

public class Arithmetic {
    static int wrong;

    static long[] results(int i, int j, long x, long y, double d, double e) {
        float f = (float) d;
        float g = (float) e;
        int k = i;
        k += 300;
        return new long[] {
            i + j, i - j, i * j, i / j, i % j, -i, i << j, i >> j, i >>> j, i & j, i | j, i ^ j, k++, k,
            x + y, x - y, x * y, x / y, x % y, -x, x << j, x >> j, x >>> j, x & y, x | y, x ^ y,
            (byte) i, (char) i, (short) i, (int) x, (long) (float) i, (long) (float) x, (long) (double) x,
            Math.abs(i), Math.abs(x), Math.min(i, j), Math.max(x, y), Math.floorDiv(i, j), Math.floorMod(x, y),
            Integer.compare(i, j), Long.compare(x, y), Long.signum(x), Integer.bitCount(i), Long.bitCount(x),
            Integer.rotateLeft(i, j), Long.rotateRight(x, j), x < y ? 1 : 0,
            (int) d, (long) d, (int) f, (long) (d + e), (long) (f - g), (long) (f * g), (long) (f / g), (int) -d,
            (int) Math.abs(f), (int) (f / 0 * 0), d < e ? 1 : 0, f / 0 * 0 < g ? 1 : 0, f / 0 * 0 > g ? 1 : 0,
        };
    }

    /** A number that is parsed from a copy of an argument is no input. */
    static long[] results(String[] texts, boolean copies) {
        String[] own = texts.clone();
        for (int n = 0; copies && n < own.length; n++) {
            own[n] = new String(own[n]);
        }
        return results(Integer.parseInt(own[0]), Integer.parseInt(own[1]), Long.parseLong(own[2]),
                Long.parseLong(own[3]), Double.parseDouble(own[4]), Double.parseDouble(own[5]));
    }

    public static void main(String[] args) {
        String[] given = System.getProperty("given").split(",");
        boolean isPinned = Integer.parseInt(args[0]) == Integer.parseInt(given[0])
                && Integer.parseInt(args[1]) == Integer.parseInt(given[1])
                && Long.parseLong(args[2]) == Long.parseLong(given[2])
                && Long.parseLong(args[3]) == Long.parseLong(given[3])
                && Double.parseDouble(args[4]) == Double.parseDouble(given[4])
                && Double.parseDouble(args[5]) == Double.parseDouble(given[5]);
        if (isPinned) {
            long[] symbolic = results(args, false);
            long[] concrete = results(args, true);
            long differences = 0;
            for (int n = 0; n < concrete.length; n++) {
                differences |= symbolic[n] ^ concrete[n];
            }
            wrong += differences != 0 ? 1 : 0;
        }
    }
}
