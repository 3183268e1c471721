/** Constructors that do much before they call another. Needs Java 25. */
public class Prologues {
    static class Base {
        Base(Object part) {
            System.out.println(part == null ? "none" : part.getClass().getName());
        }
    }

    static class Derived extends Base {
        final int size;
        Object spare;

        Derived(String text) {
            int parsed;
            try {
                parsed = Integer.parseInt(text);
            } catch (NumberFormatException e) {
                parsed = -1;
            }
            size = parsed;
            super(parsed > 0 ? new Base(null) : new Object());
            spare = new Base(this);
        }

        Derived(int kind) {
            if (kind < 0) {
                throw new IllegalArgumentException("negative");
            }
            this(switch (kind) {
                case 0 -> "zero";
                case 1 -> String.valueOf(new Derived(0).size);
                default -> "7";
            });
            spare = new Derived("1");
        }
    }

    public static void main(String[] args) {
        for (int kind = -1; kind < 3; kind++) {
            try {
                System.out.println(new Derived(kind).size);
            } catch (IllegalArgumentException e) {
                System.out.println(e.getStackTrace()[0]);
            }
        }
    }
}
