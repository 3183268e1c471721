// Double-checked locking on a plain field.

public class DoubleChecked {
    static StringBuilder instance;

    static StringBuilder instance() {
        if (instance == null) {
            synchronized (DoubleChecked.class) {
                if (instance == null) {
                    instance = new StringBuilder();
                }
            }
        }
        return instance;
    }

    static void first() throws Exception {
        instance();
    }

    static void second() throws Exception {
        instance();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(DoubleChecked::first, DoubleChecked::second);
    }
}
