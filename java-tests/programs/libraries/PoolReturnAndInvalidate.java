// One thread returns an object to the pool while another invalidates it. In between, the counts go wrong.
// library: org.apache.commons:commons-pool2:2.12.1
// expect nondeterminism: org.apache.commons.pool2.impl.DefaultPooledObject.state
// allow race: org.apache.commons.pool2.*
// harm
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

public class PoolReturnAndInvalidate {
    static class Factory extends BasePooledObjectFactory<Object> {
        @Override
        public Object create() {
            return new Object();
        }

        @Override
        public PooledObject<Object> wrap(Object object) {
            return new DefaultPooledObject<>(object);
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig<Object> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        GenericObjectPool<Object> pool = new GenericObjectPool<>(new Factory(), config);
        Object borrowed = pool.borrowObject();
        Thread returning = new Thread(() -> {
            try {
                pool.returnObject(borrowed);
            } catch (IllegalStateException invalidatedFirst) {
                return;
            }
        });
        returning.start();
        Thread.sleep(300);
        pool.invalidateObject(borrowed);
        returning.join();
        if (pool.getNumIdle() != 0 || pool.getNumActive() != 0) {
            System.out.println("BUG: " + pool.getNumIdle() + " idle and " + pool.getNumActive() + " active");
            System.exit(1);
        }
        System.out.println("empty");
    }
}
