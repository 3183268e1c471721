// Nothing but the answer of a future depends on the schedule.
import java.util.concurrent.FutureTask;

public class DoneByNow {
    public static void main(String[] args) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> 1);
        new Thread(task).start();
        System.out.println(task.isDone());
    }
}
