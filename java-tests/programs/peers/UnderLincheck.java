// Has Lincheck's model checker run a program's main, and prints a line as each of its runs begins.
// library: org.jetbrains.lincheck:lincheck:3.7

import org.jetbrains.lincheck.Lincheck;

public class UnderLincheck {
    /** The benchmark writes a class with this method for each program, since Lincheck does not follow reflection. */
    public interface Subject {
        void main() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Subject subject = (Subject) Class.forName(args[0]).getConstructor().newInstance();
        try {
            Lincheck.runConcurrentTest(1000, () -> {
                System.out.println("RUN");
                try {
                    subject.main();
                } catch (Exception unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            });
            System.out.println("PASSED");
        } catch (AssertionError | RuntimeException failure) {
            System.out.println("REPORTED " + failure);
        }
        System.exit(0);
    }
}
