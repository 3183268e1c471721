// A loader that delegates only java.* runs its classes, behind a proxy.
// expect race: StrictLoader$Counter.count
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;

public class StrictLoader {
    public static class Counter implements Runnable {
        int count;

        @Override
        public void run() {
            count++;
        }
    }

    static class Loader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) {
                return Class.forName(name, false, null);
            } else if (!name.startsWith("StrictLoader")) {
                throw new ClassNotFoundException(name);
            }
            try (InputStream file = getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            } catch (IOException failure) {
                throw new ClassNotFoundException(name, failure);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Object counter = new Loader().loadClass("StrictLoader$Counter").getConstructor().newInstance();
        Runnable proxy = (Runnable) Proxy.newProxyInstance(StrictLoader.class.getClassLoader(),
                new Class<?>[] {Runnable.class}, (self, method, arguments) -> method.invoke(counter, arguments));
        Thread other = new Thread(proxy);
        other.start();
        Thread.sleep(100);
        proxy.run();
        other.join();
        System.out.println(other.getName() + " " + Thread.activeCount());
    }
}
