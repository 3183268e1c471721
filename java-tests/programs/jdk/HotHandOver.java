// Objects that hot code made are handed over, and a race after that replays.
// expect race: HotHandOver.last
import java.util.Arrays;

public class HotHandOver {
    static class Cell {
        int value;
    }

    static int last;

    static void fill(Cell cell) {
        cell.value++;
    }

    public static void main(String[] args) throws Exception {
        Cell[] cells = new Cell[20];
        Arrays.setAll(cells, index -> new Cell());
        for (int i = 0; i < 20_000; i++) {
            fill(cells[i * 7 % cells.length]);
        }
        Thread other = new Thread(() -> last = Arrays.stream(cells).mapToInt(cell -> cell.value).sum());
        other.start();
        last = 0;
        other.join();
    }
}
