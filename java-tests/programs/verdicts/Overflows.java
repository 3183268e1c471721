public class Overflows {
    public static void main(String[] args) {
        main(args);
    }
}
