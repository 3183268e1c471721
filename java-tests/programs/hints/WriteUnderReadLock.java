// A write holds only the read lock.

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class WriteUnderReadLock {
    static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
    static int total;

    static void first() throws Exception {
        Lock writing = LOCK.readLock();
        writing.lock();
        total = 30;
        writing.unlock();
    }

    static void second() throws Exception {
        LOCK.readLock().lock();
        System.out.println(total);
        LOCK.readLock().unlock();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(WriteUnderReadLock::first, WriteUnderReadLock::second);
    }
}
