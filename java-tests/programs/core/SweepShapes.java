// Hot loops of many shapes over arrays that one thread owns, some ended by an exception. Another thread then writes
// an element from the middle of each. A replay meets it only if every visit before was counted right.
// expect race: int[]
// expect race: long[]
// expect race: double[]
// expect race: byte[]
// expect race: short[]
// expect race: char[]
// expect race: float[]

public class SweepShapes {
    static final int SIZE = 100;

    public static void main(String[] args) throws Exception {
        int[] ints = new int[SIZE];
        long[] longs = new long[SIZE];
        double[] doubles = new double[SIZE];
        byte[] bytes = new byte[SIZE];
        short[] shorts = new short[SIZE];
        char[] chars = new char[SIZE];
        float[] floats = new float[SIZE];
        Thread late = new Thread(() -> {
            pause(1000);
            ints[40] = -1;
            longs[41] = -1;
            doubles[42] = -1;
            bytes[43] = -1;
            shorts[44] = -1;
            chars[45] = 'x';
            floats[46] = -1;
        });
        late.start();
        for (int round = 0; round < 600; round++) {
            all(new int[SIZE], new long[SIZE], new double[SIZE], new byte[SIZE], new short[SIZE], new char[SIZE],
                    new float[SIZE]);
        }
        misuse(() -> upwards(new int[SIZE / 2], SIZE));
        misuse(() -> upwards(null, SIZE));
        misuse(() -> downwards(null));
        misuse(() -> row(new float[][] {null}, 0));
        misuse(() -> row(new float[0][], 0));
        all(ints, longs, doubles, bytes, shorts, chars, floats);
        late.join();
    }

    static void all(int[] ints, long[] longs, double[] doubles, byte[] bytes, short[] shorts, char[] chars,
            float[] floats) {
        upwards(ints, SIZE);
        downwards(longs);
        everyThird(doubles);
        each(bytes);
        twoCounters(shorts, new int[SIZE]);
        column(chars, 10, 5);
        row(new float[][] {floats}, 0);
    }

    static void upwards(int[] ints, int end) {
        for (int i = 0; i < end; i++) {
            ints[i] = i / 3;
        }
    }

    static void downwards(long[] longs) {
        for (int i = longs.length - 1; i >= 0; i--) {
            longs[i] += i;
        }
    }

    static void everyThird(double[] doubles) {
        for (int i = 1; i <= doubles.length - 2; i += 3) {
            doubles[i - 1] = Math.sqrt(i);
        }
    }

    static int each(byte[] bytes) {
        int hash = 0;
        for (byte next : bytes) {
            hash = 31 * hash + next;
        }
        return hash;
    }

    static void twoCounters(short[] to, int[] from) {
        int left = SIZE;
        int filled = 0;
        while (left-- > 0) {
            to[filled++] = (short) from[left];
        }
    }

    static void column(char[] grid, int width, int x) {
        for (int y = 0; y < SIZE / 10; y++) {
            int cell = y * width + x;
            grid[cell] = 'o';
        }
    }

    static void row(float[][] rows, int y) {
        for (int x = 0; x < SIZE; x++) {
            rows[y][x] = x;
        }
    }

    static void misuse(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            System.out.println(e + " at " + e.getStackTrace()[0]);
        }
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
