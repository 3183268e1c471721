package dev.racewit;

/**
 * Marks values as inputs. Each method returns the usual value, except under {@code racewit explore}, which tries
 * others, and in the replay of a witness that has one.
 *
 * <pre>{@code
 * int workers = Explore.anyInt("workers", 2, 1, 8);
 * }</pre>
 *
 * <p>Calls with one name are one input.
 */
public final class Explore {
    private Explore() {
    }

    /** Any {@code boolean}. */
    public static boolean anyBoolean(String name, boolean usual) {
        require(name, true);
        return usual;
    }

    /** Any {@code int}. */
    public static int anyInt(String name, int usual) {
        require(name, true);
        return usual;
    }

    /** Any {@code int} from {@code least} to {@code most}, both included. */
    public static int anyInt(String name, int usual, int least, int most) {
        require(name, least <= usual && usual <= most);
        return usual;
    }

    /** Any {@code long}. */
    public static long anyLong(String name, long usual) {
        require(name, true);
        return usual;
    }

    /** Any {@code long} from {@code least} to {@code most}, both included. */
    public static long anyLong(String name, long usual, long least, long most) {
        require(name, least <= usual && usual <= most);
        return usual;
    }

    /** Any finite {@code double}. */
    public static double anyDouble(String name, double usual) {
        require(name, Double.isFinite(usual));
        return usual;
    }

    private static void require(String name, boolean isInRange) {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("an input needs a name");
        }
        if (!isInRange) {
            throw new IllegalArgumentException("the usual value of the input \"" + name + "\" is outside its range");
        }
    }
}
