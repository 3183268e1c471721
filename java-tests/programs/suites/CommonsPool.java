// The published tests of commons-pool2.
// library: org.apache.commons:commons-pool2:2.12.1
// library: org.apache.commons:commons-pool2:2.12.1:tests
// library: org.apache.commons:commons-lang3:3.17.0
// library: cglib:cglib:3.3.0
// library: org.hamcrest:hamcrest:3.0
// library: org.junit.jupiter:junit-jupiter:5.11.4
// library: org.junit.platform:junit-platform-launcher:1.11.4
// jvm: --add-opens=java.base/java.lang=ALL-UNNAMED
public class CommonsPool {
    public static void main(String[] args) {
        // The library's own build leaves out the test that fills the heap.
        Launch.testsOf("org.apache.commons.pool2", args.length > 0 ? args[0] : "(?!.*OutOfMemory).*Test.*");
    }
}
