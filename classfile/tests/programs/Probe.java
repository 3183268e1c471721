/** What spliced code calls. It is never spliced itself. */
public final class Probe {
    private static final StringBuilder LOG = new StringBuilder();

    public static void touch(int first, long second) {}

    public static void log(String event) {
        int line = new Throwable().getStackTrace()[1].getLineNumber();
        LOG.append(event).append('@').append(line).append(' ');
    }

    public static void print() {
        System.out.println(LOG.toString().trim());
        LOG.setLength(0);
    }
}
