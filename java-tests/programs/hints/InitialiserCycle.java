// A class's initialiser uses its subclass, which has no initialiser of its own.

public class InitialiserCycle {
    static class Zone {
        static final Zone HOME = new Fixed();
    }

    static class Fixed extends Zone { }

    static void first() throws Exception {
        System.out.println(Zone.HOME != null);
    }

    static void second() throws Exception {
        new Fixed();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(InitialiserCycle::first, InitialiserCycle::second);
    }
}
