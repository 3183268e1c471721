// Holds the agent's runtime, whose compiled classes are the argument, to its layers.
// library: com.tngtech.archunit:archunit:1.4.1
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Arrays;
import java.util.stream.Stream;

public class Layers {
    static final String[] FROM_THE_BOTTOM = Stream.of("vm", "state", "record", "schedule", "jdk", "hooks")
            .map(layer -> "racewit.runtime." + layer + "..").toArray(String[]::new);
    static final String[] SCHEDULERS = {"racewit.runtime.schedule.replay", "racewit.runtime.schedule.serial"};

    public static void main(String[] args) {
        JavaClasses runtime = new ClassFileImporter().importPath(args[0]);
        classes().that().resideInAPackage("racewit.runtime..").should().resideInAnyPackage(FROM_THE_BOTTOM)
                .check(runtime);
        for (int layer = 0; layer < FROM_THE_BOTTOM.length - 1; layer++) {
            String[] above = Arrays.copyOfRange(FROM_THE_BOTTOM, layer + 1, FROM_THE_BOTTOM.length);
            noClasses().that().resideInAPackage(FROM_THE_BOTTOM[layer])
                    .should().dependOnClassesThat().resideInAnyPackage(above).check(runtime);
        }
        // Only what starts a scheduler may know which one it is.
        for (String scheduler : SCHEDULERS) {
            noClasses().that().resideOutsideOfPackage(scheduler).and().haveSimpleNameNotEndingWith("StartHooks")
                    .should().dependOnClassesThat().resideInAPackage(scheduler).check(runtime);
        }
    }
}
