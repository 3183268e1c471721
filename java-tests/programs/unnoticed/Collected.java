// What the program has touched and let go of is collected: objects, arrays, threads and class loaders.
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public class Collected {
    public static class Box implements Cloneable, Runnable {
        static int made;
        int value;

        @Override
        public synchronized void run() {
            made++;
            value++;
            notifyAll();
        }

        Box copy() throws CloneNotSupportedException {
            return (Box) clone();
        }
    }

    static Box kept;

    static Map<String, WeakReference<Object>> use() throws Exception {
        Box box = new Box();
        int[] array = new int[4];
        Object monitor = new Object();
        List<Object> list = new ArrayList<>(List.of(box));
        Thread thread = new Thread(box);
        thread.start();
        thread.join();
        synchronized (monitor) {
            monitor.wait(1);
            array[0] = list.size();
        }
        kept = box.copy();
        URL[] path = {Collected.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(path, null);
        ((Runnable) loader.loadClass("Collected$Box").getConstructor().newInstance()).run();
        Map<String, WeakReference<Object>> references = new TreeMap<>();
        Map.of("box", box, "array", array, "monitor", monitor, "list", list, "thread", thread, "loader", loader)
                .forEach((name, object) -> references.put(name, new WeakReference<>(object)));
        return references;
    }

    public static void main(String[] args) throws Exception {
        Map<String, WeakReference<Object>> references = use();
        for (int i = 0; i < 20 && !references.isEmpty(); i++) {
            System.gc();
            Thread.sleep(10);
            references.values().removeIf(reference -> reference.get() == null);
        }
        System.out.println("left: " + references.keySet());
    }
}
