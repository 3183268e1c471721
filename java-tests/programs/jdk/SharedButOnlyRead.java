// Queries whose names sound like changes, and formats that hold no state, do not race.
import java.util.BitSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class SharedButOnlyRead {
    static class Flags extends BitSet {
    }

    public static void main(String[] args) throws Exception {
        Flags flags = new Flags();
        java.text.Format dates = java.time.format.DateTimeFormatter.ISO_DATE.toFormat();
        java.text.Format plural = new java.text.ChoiceFormat("0#none|1#one");
        Callable<String> read =
                () -> flags.nextClearBit(0) + dates.format(java.time.LocalDate.EPOCH) + plural.format(1);
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Future<String> other = pool.submit(read);
        System.out.println(read.call() + other.get());
        pool.shutdown();
    }
}
