public class HarmlessReadsInput {
    static int hits;

    public static void main(String[] args) throws Exception {
        Thread t = new Thread(() -> hits = 1);
        t.start();
        hits = 1;
        t.join();
        System.out.println(new java.util.Scanner(System.in).nextInt());
    }
}
