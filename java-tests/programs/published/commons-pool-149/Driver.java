// jars: commons-pool:commons-pool:1.5.2
// fixed: commons-pool:commons-pool:1.5.3
// bug: A borrower that found the pool exhausted does not look again for permission to create an object before it waits.
//   If a place is freed just then, the notification comes too early and the borrower waits for ever.
// reference: https://issues.apache.org/jira/browse/POOL-149
// finding: GenericObjectPool(\$Latch|\.borrowObject|\.allocate)
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

public class Driver {
    static class Connections extends BasePoolableObjectFactory {
        @Override
        public Object makeObject() {
            return new Object();
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(new Connections(), 1);
        Object broken = pool.borrowObject();
        FutureTask<Object> next = new FutureTask<>(pool::borrowObject);
        Thread borrower = new Thread(next);
        borrower.setDaemon(true);
        borrower.start();
        pool.invalidateObject(broken);
        if (next.get(10, TimeUnit.SECONDS) == broken || pool.getNumActive() != 1) {
            throw new AssertionError("the broken connection was not replaced");
        }
    }
}
