// One thread logs while another sets the appender's threshold, which is a plain field.
// library: log4j:log4j:1.2.17
// expect race: org.apache.log4j.AppenderSkeleton.threshold
// allow race: org.apache.log4j.*
import java.io.StringWriter;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;

public class Log4jThreshold {
    public static void main(String[] args) throws Exception {
        WriterAppender appender = new WriterAppender(new PatternLayout("%d %t %p %m%n"), new StringWriter());
        Logger logger = Logger.getLogger("shop");
        logger.addAppender(appender);
        Thread logging = new Thread(() -> {
            for (int i = 0; i < 3; i++) {
                logger.warn("order " + i);
            }
        });
        Thread configuring = new Thread(() -> appender.setThreshold(Level.INFO));
        logging.start();
        configuring.start();
        logging.join();
        configuring.join();
        System.out.println(appender.getThreshold());
    }
}
