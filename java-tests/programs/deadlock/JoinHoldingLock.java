// A thread joins another that needs the lock that it holds.
// expect deadlock
public class JoinHoldingLock {
    public static void main(String[] args) throws Exception {
        StringBuffer log = new StringBuffer();
        Thread other = new Thread(() -> log.append("done"));
        other.start();
        Thread.sleep(200);
        synchronized (log) {
            other.join();
        }
        other.join();
    }
}
