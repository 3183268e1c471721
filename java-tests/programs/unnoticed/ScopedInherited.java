// needs jdk: 25
// jvm: --enable-preview
import java.util.concurrent.StructuredTaskScope;

public class ScopedInherited {
    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    public static void main(String[] args) throws Exception {
        ScopedValue.where(NAME, "bound").call(() -> {
            try (var scope = StructuredTaskScope.open()) {
                scope.fork(() -> System.out.println(NAME.get()));
                return scope.join();
            }
        });
    }
}
