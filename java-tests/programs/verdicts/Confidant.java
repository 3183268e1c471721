// Races on a key's contents, and then fails with all that it was told.
public class Confidant {
    public static void main(String[] args) throws Exception {
        char[] key = new char[1];
        Thread other = new Thread(() -> key[0] = '\u20ac');
        other.start();
        key[0] = '\u20ac';
        other.join();
        throw new IllegalStateException(System.getProperty("db.url") + " " + System.getenv("DB") + " " + args[1]);
    }
}
