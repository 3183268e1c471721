package racewit.runtime.vm;

/** Hands out numbers. Like {@link IdentityList}, it stands in for a class that the program may have mocked. */
public final class Counter {
    private static final long LAST = Memory.UNSAFE.objectFieldOffset(Counter.class, "last");

    private long last;

    /** Gives the first of so many unused numbers, which start at 1. A negative count gives the last ones back. */
    public long take(int count) {
        return Memory.UNSAFE.getAndAddLong(this, LAST, count) + 1;
    }
}
