// Nothing but the start and the end of a JVM.
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
