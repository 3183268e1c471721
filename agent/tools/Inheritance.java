import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Takes the modelled classes. Prints each type of the JDK by which a call can reach one, and each method that a class
 * of the program can inherit from one. The build makes both into tables for the rewriter.
 */
final class Inheritance {
    private Inheritance() {
    }

    public static void main(String[] names) throws IOException {
        List<Class<?>> modelled = load(Stream.of(names));
        Set<String> lines = new TreeSet<>();
        for (Class<?> type : publicTypes()) {
            boolean isAbove = modelled.stream().anyMatch(type::isAssignableFrom);
            boolean isBelow = modelled.stream().anyMatch(model -> model.isAssignableFrom(type));
            if (isBelow || isAbove && !onlyCallsThrough(type)) {
                lines.add(type.getName().replace('.', '/'));
            }
            if (isBelow && !Modifier.isFinal(type.getModifiers())) {
                addMethods(type, lines);
            }
        }
        lines.forEach(System.out::println);
    }

    private static boolean onlyCallsThrough(Class<?> type) {
        return type.isAnnotationPresent(FunctionalInterface.class) || type == Comparable.class;
    }

    private static void addMethods(Class<?> type, Set<String> lines) {
        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        methods.addAll(List.of(type.getDeclaredMethods()));
        for (Method method : methods) {
            int modifiers = method.getModifiers();
            if ((Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)) && !Modifier.isStatic(modifiers)
                    && method.getDeclaringClass() != Object.class && !onlyCallsThrough(method.getDeclaringClass())) {
                lines.add(method.getName() + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .toMethodDescriptorString());
            }
        }
    }

    private static List<Class<?>> publicTypes() throws IOException {
        Path root = Path.of(URI.create("jrt:/java.base"));
        try (Stream<Path> files = Files.walk(root.resolve("java"))) {
            List<Class<?>> types = load(files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.endsWith(".class")).map(name -> name.replace(".class", "")));
            types.addAll(load(Stream.of("sun/misc/Unsafe", "jdk/internal/misc/Unsafe", "java/util/logging/Logger")));
            types.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
            return types;
        }
    }

    /** Leaves out the classes that only a later JDK has. */
    private static List<Class<?>> load(Stream<String> names) {
        List<Class<?>> types = new ArrayList<>();
        for (String name : names.toList()) {
            try {
                types.add(Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader()));
            } catch (ClassNotFoundException | LinkageError absent) {
                continue;
            }
        }
        return types;
    }
}
