// Mockito rewrites a final class and a JDK class that the agent has rewritten already.
// library: org.mockito:mockito-core:5.20.0
// jvm: -XX:+IgnoreUnrecognizedVMOptions -XX:+EnableDynamicAgentLoading
// expect race: MockitoInline$Till.sales
import java.util.ArrayList;
import org.mockito.Mockito;

public class MockitoInline {
    static final class Till {
        int sales;

        int price() {
            return 1;
        }

        void sell() {
            sales++;
        }
    }

    public static void main(String[] args) throws Exception {
        Till mock = Mockito.mock(Till.class);
        Mockito.when(mock.price()).thenReturn(7);
        Till real = new Till();
        Thread other = new Thread(real::sell);
        other.start();
        Thread.sleep(200);
        real.sell();
        other.join();
        // From here on the JDK's own lists call Mockito, and not equally often in each run.
        ArrayList<?> list = Mockito.mock(ArrayList.class);
        Mockito.when(list.size()).thenReturn(3);
        System.out.println(mock.price() + " " + list.size() + " " + real.sales);
    }
}
