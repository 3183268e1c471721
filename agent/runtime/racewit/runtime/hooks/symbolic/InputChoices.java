package racewit.runtime.hooks.symbolic;

import java.util.HashMap;
import java.util.Map;
import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/** Where inputs come from, what they are called, and the values that the search has chosen for them. */
final class InputChoices {
    private static final Map<String, String> CHOSEN = new HashMap<>();
    /** The {@link InputSources} that the search varies. */
    private static String[] varied;

    private InputChoices() {
    }

    /** Takes the inputs' names and values, and sets the properties among them. */
    static void choose(String[] names, String[] values, String[] sources) {
        varied = sources;
        for (int i = 0; i < names.length; i++) {
            CHOSEN.put(names[i], values[i]);
            String rest = names[i].substring(names[i].indexOf(' ') + 1);
            if (names[i].startsWith(InputSources.PROPERTIES) && !rest.isEmpty()) {
                System.setProperty(rest, values[i]);
            }
        }
    }

    static boolean isVaried(String input) {
        for (String source : varied) {
            if (input.startsWith(source)) {
                return true;
            }
        }
        return false;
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
        if (Decisions.isOpen && !isVaried(input)) {
            ExploreNative.leaveAlone(input);
        }
        if (!Decisions.isOpen || !isVaried(input)) {
            return null;
        }
        int below = floor == null ? InputSources.NO_TERM : floor.number;
        return new Term(ExploreNative.input(input, sort, bits, least, most, below, prefix, isDefault));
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
