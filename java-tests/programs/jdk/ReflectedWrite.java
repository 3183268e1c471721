// A write by reflection races with a plain one.
// expect race: ReflectedWrite.count
public class ReflectedWrite {
    int count;

    public static void main(String[] args) throws Exception {
        ReflectedWrite shared = new ReflectedWrite();
        Thread other = new Thread(() -> shared.count = 1);
        other.start();
        Thread.sleep(100);
        ReflectedWrite.class.getDeclaredField("count").setInt(shared, 2);
        other.join();
    }
}
