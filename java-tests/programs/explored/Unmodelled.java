// A square root, another radix and a list in one argument each hide a value from the solver.
// args: 4 0x10 7,8

public class Unmodelled {
    public static void main(String[] args) {
        double root = Math.sqrt(Integer.parseInt(args[0]));
        int mask = Integer.decode(args[1]);
        if (root + mask + Integer.parseInt(args[2].split(",")[1]) == 1000) {
            throw new IllegalStateException("a thousand");
        }
    }
}
