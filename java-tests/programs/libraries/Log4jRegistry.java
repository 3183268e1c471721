// One thread creates loggers while another updates them all, reading the registry's maps outside its lock.
// library: org.apache.logging.log4j:log4j-core:2.24.2
// fixed by: org.apache.logging.log4j:log4j-core:2.24.3
// expect race: java.util.HashMap
// allow race: java.util.WeakHashMap
// allow race: org.apache.logging.log4j.*
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;

public class Log4jRegistry {
    public static void main(String[] args) throws Exception {
        LoggerContext context = (LoggerContext) LogManager.getContext(false);
        context.getLogger("first");
        Thread creating = new Thread(() -> {
            for (int i = 0; i < 3; i++) {
                context.getLogger("logger" + i);
            }
        });
        creating.start();
        Thread.sleep(300);
        context.updateLoggers();
        creating.join();
        System.out.println("updated");
    }
}
