// A lazily made string, whose making also counts something that two threads would count twice.

public class CountedLabel {
    static String label;
    static int made;

    static String label() {
        if (label == null) {
            made++;
            label = "cart";
        }
        return label;
    }

    static void first() throws Exception {
        label();
    }

    static void second() throws Exception {
        label();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(CountedLabel::first, CountedLabel::second);
    }
}
