// Both threads read 0 before either writes, as they would in a lazy initialisation.

public class LostUpdate {
    static int finished;

    static void finish() throws Exception {
        int old = finished;
        Thread.sleep(600);
        finished = old + 1;
    }

    static void first() throws Exception {
        finish();
    }

    static void second() throws Exception {
        finish();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(LostUpdate::first, LostUpdate::second);
    }
}
