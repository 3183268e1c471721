// The argument bounds a loop, whose rounds fix its value on every path, and only then is it compared with 5000.
// expect race: LoopOnInput.count
// args: 3

public class LoopOnInput {
    static int count;

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[0]);
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += i;
        }
        Thread worker = new Thread(() -> count++);
        worker.start();
        if (rounds != 5000) {
            worker.join();
        }
        count++;
        System.out.println(sum);
    }
}
