/** The race on {@code hidden} is on a path that only opens if the reader comes first. */
public class Behind {
    static boolean ready;
    static int hidden;

    public static void main(String[] args) throws InterruptedException {
        Thread reader = new Thread(Behind::read);
        reader.start();
        ready = true;
        hidden = 1;
        reader.join();
    }

    static void read() {
        try {
            Thread.sleep(300);
        } catch (InterruptedException e) {
            return;
        }
        if (!ready) {
            hidden = 2;
        }
    }
}
