package shop;

/** Heats up in the background. */
public class Oven {
    private volatile boolean hot;

    public Thread heat() {
        Thread heater = new Thread(() -> hot = true);
        heater.start();
        return heater;
    }

    public boolean isHot() {
        return hot;
    }
}
