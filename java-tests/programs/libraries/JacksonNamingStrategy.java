// The class's initialiser constructs its own subclasses, so a thread that constructs one first can meet it halfway.
// library: com.fasterxml.jackson.core:jackson-databind:2.11.4
// expect deadlock
import com.fasterxml.jackson.databind.PropertyNamingStrategy;

public class JacksonNamingStrategy {
    static Object constructed;

    public static void main(String[] args) throws Exception {
        Thread constructing = new Thread(() -> {
            try {
                Thread.sleep(300);
            } catch (InterruptedException e) {
                return;
            }
            constructed = new PropertyNamingStrategy.SnakeCaseStrategy();
        });
        constructing.start();
        Object constant = PropertyNamingStrategy.SNAKE_CASE;
        constructing.join();
        System.out.println(constant.getClass() == constructed.getClass());
    }
}
