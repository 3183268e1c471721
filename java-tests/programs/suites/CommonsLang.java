// The published tests of commons-lang3.
// library: org.apache.commons:commons-lang3:3.17.0
// library: org.apache.commons:commons-lang3:3.17.0:tests
// library: org.apache.commons:commons-text:1.12.0
// library: org.easymock:easymock:5.4.0
// library: org.hamcrest:hamcrest:3.0
// library: org.junit.jupiter:junit-jupiter:5.11.4
// library: org.junit.platform:junit-platform-launcher:1.11.4
// library: org.junit.platform:junit-platform-commons:1.11.4
// library: org.junit-pioneer:junit-pioneer:1.9.1
// jvm: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
// jvm: --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED
public class CommonsLang {
    public static void main(String[] args) {
        Launch.testsOf("org.apache.commons.lang3", args);
    }
}
