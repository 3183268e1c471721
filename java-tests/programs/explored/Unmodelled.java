// The square root hides the input from the solver.
// args: 4

public class Unmodelled {
    public static void main(String[] args) {
        if (Math.sqrt(Integer.parseInt(args[0])) == 1000) {
            throw new IllegalStateException("a million");
        }
    }
}
