// The worker of this release quits if it looks before the appender is marked as started.
// library: ch.qos.logback:logback-core:1.0.6
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.AsyncAppenderBase;
import ch.qos.logback.core.ContextBase;

public class StartsAppender {
    public static void main(String[] args) {
        ContextBase context = new ContextBase();
        AppenderBase<String> sink = new AppenderBase<>() {
            @Override
            protected void append(String event) {
            }
        };
        sink.setContext(context);
        sink.start();
        AsyncAppenderBase<String> appender = new AsyncAppenderBase<>();
        appender.setContext(context);
        appender.setQueueSize(2);
        appender.addAppender(sink);
        appender.start();
        for (int i = 0; i < 8; i++) {
            appender.doAppend("event");
        }
        appender.stop();
    }
}
