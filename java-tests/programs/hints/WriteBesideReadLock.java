// A write holds no lock, and the read lock that the reader holds would not help it.

import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class WriteBesideReadLock {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int total;

    static void first() throws Exception {
        total = 30;
    }

    static void second() throws Exception {
        LOCK.readLock().lock();
        System.out.println(total);
        LOCK.readLock().unlock();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(WriteBesideReadLock::first, WriteBesideReadLock::second);
    }
}
