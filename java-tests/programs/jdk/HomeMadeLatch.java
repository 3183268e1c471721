// A synchroniser that is built on AbstractQueuedSynchronizer needs no model of its own.
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

public class HomeMadeLatch {
    static int data;

    public static void main(String[] args) throws Exception {
        Gate gate = new Gate();
        Thread giver = new Thread(() -> {
            data = 1;
            try {
                gate.releaseShared(1);
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        giver.start();
        gate.acquireSharedInterruptibly(1);
        System.out.println(data);
        giver.join();
    }

    static class Gate extends AbstractQueuedSynchronizer {
        @Override
        protected int tryAcquireShared(int ignored) {
            return getState() == 1 ? 1 : -1;
        }

        @Override
        protected boolean tryReleaseShared(int ignored) {
            setState(1);
            return true;
        }
    }
}
