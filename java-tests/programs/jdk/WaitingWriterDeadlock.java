// expect deadlock
// A queued writer blocks new readers.
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class WaitingWriterDeadlock {
    static final ReadWriteLock rw = new ReentrantReadWriteLock(true);
    static final Object monitor = new Object();
    static void first() {
        new Thread(() -> { pause(200); rw.writeLock().lock(); rw.writeLock().unlock(); }).start();
        rw.readLock().lock();
        synchronized (monitor) { rw.readLock().unlock(); }
    }
    static void second() { pause(100); synchronized (monitor) { rw.readLock().lock(); rw.readLock().unlock(); } }

    static void pause(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(WaitingWriterDeadlock::second);
        other.start();
        first();
        other.join();
    }
}
