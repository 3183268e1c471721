// A plain flag.

public class Flag {
    static boolean done;

    static void first() throws Exception {
        done = true;
    }

    static void second() throws Exception {
        System.out.println(done);
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(Flag::first, Flag::second);
    }
}
