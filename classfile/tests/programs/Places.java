/** Prints what was logged during each call. Tests rely on the line numbers. */
public class Places {
    static int count;

    static void loop(int n) {
        do {
            count = n;
        } while (--n > 0);
    }

    static int divide(int divisor) {
        try {
            return 1 / divisor;
        } catch (ArithmeticException e) {
            return 2 % divisor;
        }
    }

    public static void main(String[] args) {
        loop(2);
        Probe.print();
        divide(1);
        Probe.print();
        try {
            divide(0);
        } catch (ArithmeticException e) {
            Probe.print();
        }
        System.out.println(count);
    }
}
