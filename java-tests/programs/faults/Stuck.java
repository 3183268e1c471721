// Really deadlocks, in the way that its first argument names. With a second one, another thread stays busy.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class Stuck {
    static final CountDownLatch BOTH = new CountDownLatch(2);

    interface Step {
        void run() throws Exception;
    }

    static class Left {
        static final int VALUE = meet() + Right.VALUE;
    }

    static class Right {
        static final int VALUE = meet() + Left.VALUE;
    }

    static int meet() {
        BOTH.countDown();
        try {
            BOTH.await();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
        return 1;
    }

    synchronized void hold(Step next) throws Exception {
        meet();
        next.run();
    }

    synchronized void touch() {
        System.out.println("touched");
    }

    static void blocks(Object outer, Object inner) {
        synchronized (outer) {
            meet();
            synchronized (inner) {
                System.out.println("entered");
            }
        }
    }

    static void locks(Lock outer, Lock inner) {
        outer.lock();
        meet();
        inner.lock();
    }

    static Thread start(Step step) {
        Thread thread = new Thread(new FutureTask<>(() -> {
            step.run();
            return null;
        }));
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Stuck a = new Stuck();
        Stuck b = new Stuck();
        if (args.length > 1) {
            start(() -> Thread.sleep(Long.MAX_VALUE));
        }
        switch (args[0]) {
            case "blocks" -> {
                start(() -> blocks(a, b));
                blocks(b, a);
            }
            case "methods" -> {
                start(() -> a.hold(b::touch));
                b.hold(a::touch);
            }
            case "locks" -> {
                Lock first = new ReentrantLock();
                Lock second = new ReentrantLock();
                start(() -> locks(first, second));
                locks(second, first);
            }
            case "join" -> {
                Thread other = start(() -> b.hold(a::touch));
                a.hold(other::join);
            }
            case "future" -> {
                FutureTask<Object> task = new FutureTask<>(() -> {
                    b.hold(a::touch);
                    return null;
                });
                new Thread(task).start();
                a.hold(task::get);
            }
            case "compute" -> {
                ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
                start(() -> map.compute(1, (key, old) -> meet() + map.compute(2, (inner, none) -> 0)));
                map.compute(2, (key, old) -> meet() + map.compute(1, (inner, none) -> 0));
            }
            default -> {
                start(() -> System.out.println(Left.VALUE));
                System.out.println(Right.VALUE);
            }
        }
    }
}
