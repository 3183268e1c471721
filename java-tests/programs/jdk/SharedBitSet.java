// A BitSet is one variable.
// expect race: java.util.BitSet
import java.util.BitSet;

public class SharedBitSet {
    public static void main(String[] args) throws Exception {
        BitSet bits = new BitSet();
        Thread other = new Thread(() -> bits.set(1));
        other.start();
        Thread.sleep(100);
        bits.set(2);
        other.join();
    }
}
