// A number that is computed when it is first needed.

public class CachedHash {
    static int hash;

    static int hash() {
        int known = hash;
        if (known == 0) {
            known = "cart".hashCode();
            hash = known;
        }
        return known;
    }

    static void first() throws Exception {
        hash();
    }

    static void second() throws Exception {
        hash();
    }

    public static void main(String[] args) throws Exception {
        Staggered.run(CachedHash::first, CachedHash::second);
    }
}
