import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes Pairs.java: so many pairs of cases, from a seed. In each, one thread writes a field and another reads it, with
 * a chain of hand-offs between them. The case Right has the whole chain. In its twin Racy, one thread takes from
 * another object of the same kind, which was ready from the start.
 */
public final class Generator {
    private static final int LONGEST_CHAIN = 3;

    private Generator() {
    }

    public static void main(String[] args) throws IOException {
        Random random = new Random(Long.parseLong(args[0]));
        List<List<Link>> families = Links.all();
        StringBuilder cases = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (int pair = 0; pair < Integer.parseInt(args[1]); pair++) {
            List<Link> chain = new ArrayList<>();
            for (int left = random.nextInt(LONGEST_CHAIN); left >= 0; left--) {
                List<Link> family = families.get(random.nextInt(families.size()));
                chain.add(family.get(random.nextInt(family.size())));
            }
            boolean isHot = random.nextBoolean();
            cases.append(source("Right" + pair, chain, -1, isHot));
            cases.append(source("Racy" + pair, chain, random.nextInt(chain.size()), isHot));
            calls.append("Right%d.run(); Racy%<d.run();\n".formatted(pair));
        }
        Files.writeString(Path.of("Pairs.java"), """
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.concurrent.atomic.*;
                import java.util.function.*;
                public class Pairs { public static void main(String[] args) throws Exception {
                %s} }
                %s""".formatted(calls, cases));
        System.out.println(families.stream().mapToInt(List::size).sum() + " links");
    }

    private static String source(String name, List<Link> chain, int broken, boolean isHot) {
        StringBuilder setup = new StringBuilder(isHot
                ? "for (int i = 0; i < 6000; i++) { var hot = new " + name + "(); hot.write(); hot.read(); }\n" : "");
        StringBuilder threads = new StringBuilder("() -> { it.write(); ");
        for (int i = 0; i < chain.size(); i++) {
            Link link = chain.get(i);
            String source = i == broken ? "other" : "x" + i;
            setup.append("var x%d = %s;\n".formatted(i, link.make()));
            if (i == broken) {
                setup.append("var other = %s; %s;\n".formatted(link.make(), link.give().replace("$", source)));
            }
            threads.append("%s; },\n() -> { %s%s; ".formatted(link.give().replace("$", "x" + i),
                    i == broken ? "Thread.sleep(5); " : "", link.take().replace("$", source)));
        }
        return """
                class %s { int data, later;
                void write() { data = 1; later = 1; } int read() { return data; }
                static void run() throws Exception { var it = new %<s();
                %sSupport.run(%sit.read(); }); } }
                """.formatted(name, setup, threads);
    }
}
