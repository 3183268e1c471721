// Hands data over through a relay, whose own statistics race.
public class Relayed {
    static int data;

    static class Relay {
        static boolean ready;
        static int calls;

        static void send() {
            calls++;
            synchronized (Relay.class) {
                // filler
                ready = true;
                Relay.class.notifyAll();
            }
        }

        static void receive() throws InterruptedException {
            calls++;
            synchronized (Relay.class) {
                while (!ready) {
                    Relay.class.wait();
                }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            data = 1;
            Relay.send();
        }).start();
        Thread.sleep(100);
        Relay.receive();
        try {
            Class.forName("Ancient");
        } catch (ClassNotFoundException | UnsupportedClassVersionError absent) {
            System.out.println(data);
        }
    }
}
