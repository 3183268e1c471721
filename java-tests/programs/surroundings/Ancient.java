// Uses nothing that Java 1.1 lacks, so that its class file can claim to be that old.
public class Ancient extends Thread {
    static int raced;
    static int guarded;

    static synchronized void guard() {
        guarded++;
    }

    public void run() {
        try {
            raced++;
        } finally {
            guard();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Ancient other = new Ancient();
        other.start();
        Thread.sleep(100);
        int seen = 0;
        seen += raced;
        guard();
        other.join();
        System.out.println(seen + guarded);
    }
}
