/** Tests stretch each call of {@code gap} until the branches across it no longer reach. */
public class FarBranches {
    FarBranches(long rounds, String[] names, double scale) {
        int sum = 0;
        do {
            float weight = 1.5f;
            if (rounds % 2 == 0 && names != null) {
                sum += gap() * weight * scale;
            }
        } while (--rounds > 0);
        System.out.println(sum);
    }

    int loopsToStart(int n, Object skip) {
        while (n < 9) {
            n += skip == null ? gap() : 2;
        }
        return n;
    }

    static int guarded(int key) {
        try {
            synchronized (FarBranches.class) {
                switch (key) {
                    case 0: return key > -1 ? gap() / key : 0;
                    case 1: return 11;
                    default: return 12;
                }
            }
        } catch (ArithmeticException e) {
            return e.getStackTrace()[0].getLineNumber();
        }
    }

    static int gap() {
        return 3;
    }

    public static void main(String[] args) {
        FarBranches far = new FarBranches(5, args, 2);
        System.out.println(far.loopsToStart(0, null) + " " + far.loopsToStart(0, far));
        System.out.println(guarded(0) + " " + guarded(1) + " " + guarded(2));
    }
}

class FarArgument {
    static Object make(boolean far) {
        return new StringBuilder(far ? FarBranches.gap() : 0);
    }
}
