package racewit.runtime;

import java.util.HashMap;
import java.util.Map;

/** Where inputs come from, what they are called, and the values that the search has chosen for them. */
final class Origins {
    /** The trace crate's {@code Source} has the same numbers. */
    static final int ARGUMENTS = 0;
    static final int PROPERTIES = 1;
    static final int ENVIRONMENT = 2;
    static final int RANDOM = 3;
    static final int CLOCK = 4;
    static final int MARKED = 5;
    /** How the names of each source's inputs start. Witnesses hold these, and the agent's Rust side knows one. */
    private static final String[] PREFIXES = {"argument ", "property ", "environment ", "random ", "clock ", "marked "};

    private static final Map<String, String> CHOSEN = new HashMap<>();
    /** A bit for each source that the search varies. */
    private static int varied;

    private Origins() {
    }

    /** Takes each input's name and then its value, and sets the properties among them. */
    static void choose(String[] inputs, int sources) {
        varied = sources;
        for (int i = 0; i < inputs.length; i += 2) {
            CHOSEN.put(inputs[i], inputs[i + 1]);
            String rest = inputs[i].substring(inputs[i].indexOf(' ') + 1);
            if (sourceOf(inputs[i]) == PROPERTIES && !rest.isEmpty()) {
                System.setProperty(rest, inputs[i + 1]);
            }
        }
    }

    static String name(int source, String rest) {
        return PREFIXES[source] + rest;
    }

    /** -1 if the name is of no source. */
    private static int sourceOf(String input) {
        int source = PREFIXES.length - 1;
        while (source >= 0 && !input.startsWith(PREFIXES[source])) {
            source--;
        }
        return source;
    }

    static boolean isVaried(String input) {
        return (varied & 1 << sourceOf(input)) != 0;
    }

    /** Null if the search has chosen nothing. */
    static String chosenText(String input) {
        return CHOSEN.get(input);
    }

    /** The chosen bits, if there are any that fit this run's type and inclusive range. */
    static long chosen(String input, char sort, long otherwise, long least, long most) {
        String text = CHOSEN.get(input);
        try {
            long bits = text == null ? otherwise : bitsOf(switch (sort) {
                case 'Z' -> Boolean.valueOf(text);
                case 'I' -> Integer.valueOf(text);
                case 'F' -> Float.valueOf(text);
                case 'D' -> Double.valueOf(text);
                default -> (Object) Long.valueOf(text);
            });
            return least > most || least <= bits && bits <= most ? bits : otherwise;
        } catch (NumberFormatException ofAnotherType) {
            return otherwise;
        }
    }

    /** Notes an input that the program has seen, and gives its term, unless the search leaves its source alone. */
    static Term note(String input, char sort, long bits, long least, long most, Term floor, String prefix,
            boolean isDefault) {
        int source = sourceOf(input);
        if (Notes.isOpen && !isVaried(input)) {
            ExploreNative.leaveAlone(input, source);
        }
        if (!Notes.isOpen || !isVaried(input)) {
            return null;
        }
        int below = floor == null ? Notes.CONSTANT : floor.number;
        return new Term(ExploreNative.input(input, source, sort, bits, least, most, below, prefix, isDefault));
    }

    static long bitsOf(Object box) {
        if (box instanceof Float number) {
            return Float.floatToRawIntBits(number);
        }
        if (box instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        }
        return box instanceof Boolean flag ? flag ? 1 : 0 : ((Number) box).longValue();
    }
}
