// The race needs one flag set and the other clear. Every branch on an input is covered before any run has that.
// expect race: TwoFlags.count
// args: 1 1

public class TwoFlags {
    static int count;

    public static void main(String[] args) throws Exception {
        boolean large = Integer.parseInt(args[0]) > 100;
        boolean odd = Integer.parseInt(args[1]) % 2 != 0;
        Thread worker = new Thread(() -> count++);
        worker.start();
        if (!large || !odd) {
            worker.join();
        }
        count++;
    }
}
