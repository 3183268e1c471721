// No branch tests the argument. It only picks the element that main writes, and the worker writes the sixth.
// expect race: int[]
// args: 0

public class IndexChoosesSlot {
    public static void main(String[] args) throws Exception {
        int[] slots = new int[8];
        Thread worker = new Thread(() -> slots[5] = 1);
        worker.start();
        slots[Math.floorMod(Integer.parseInt(args[0]) * 3, 8)] = 2;
        worker.join();
    }
}
