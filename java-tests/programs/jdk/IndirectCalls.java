// Calls by reflection and by method handles synchronise as direct ones do.
// expect race: IndirectCalls.raced
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class IndirectCalls {
    static int raced;
    static int locked;
    static int signalled;
    static int waited;
    static int joined;
    static boolean done;

    static void call(Object receiver, String method) {
        try {
            receiver.getClass().getMethod(method).invoke(receiver);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static void count(Lock lock) {
        raced = 1;
        call(lock, "lock");
        locked++;
        call(lock, "unlock");
    }

    public static void main(String[] args) throws Throwable {
        Lock lock = new ReentrantLock();
        CountDownLatch latch = new CountDownLatch(1);
        Object monitor = new Object();
        Thread other = new Thread(() -> {
            count(lock);
            signalled = 1;
            call(latch, "countDown");
            synchronized (monitor) {
                done = true;
                waited++;
                call(monitor, "notifyAll");
            }
            joined = 1;
        });
        synchronized (monitor) {
            other.start();
            count(lock);
            call(latch, "await");
            signalled++;
            while (!done) {
                call(monitor, "wait");
            }
            waited++;
        }
        java.lang.invoke.MethodHandles.lookup().unreflect(Thread.class.getMethod("join")).invoke(other);
        System.out.println(locked + signalled + waited + joined);
    }
}
