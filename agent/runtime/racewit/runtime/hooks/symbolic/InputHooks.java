package racewit.runtime.hooks.symbolic;

import java.util.Random;
import java.util.SplittableRandom;
import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/** What followed code calls where it gets an input. A sort is the letter that a descriptor has for a type. */
public final class InputHooks {
    private InputHooks() {
    }

    /** As {@code main} begins. */
    public static void arguments(String[] arguments) {
        TextInputs.arguments(arguments);
    }

    /** Before a property is read. */
    public static void readsProperty(String name) {
        TextInputs.setProperty(name);
    }

    /** Before a property is set. It is then the program's own variable, and no input. */
    public static void setsProperty(String name) {
        TextInputs.ownProperty(name);
    }

    /** Gives the text that the program is to see. */
    public static String property(String name, String text) {
        return TextInputs.track(TextInputs.propertyInput(name), text, text != null && System.getProperty(name) == null);
    }

    public static String environment(String name, String text) {
        return TextInputs.track(InputSources.ENVIRONMENT + name, text, false);
    }

    /** Gives the term of a value that was parsed from this text. */
    public static Object parsed(String text, long bits, char sort) {
        return TextInputs.parsed(text, bits, sort);
    }

    public static void parsedBox(String text, Object box, char sort) {
        if (box != null) {
            long bits = InputChoices.bitsOf(box);
            HeapTerms.putField(box, HeapTerms.VALUE, HeapTerms.VALUE.hashCode(), bits, TextInputs.parsed(text, bits,
                    sort));
        }
    }

    /** Likewise, for {@code Boolean.getBoolean}, which both reads and parses. */
    public static Object parsedProperty(String name, long bits, char sort) {
        return parsed(textOf(name), bits, sort);
    }

    public static void parsedPropertyBox(String name, Object box, char sort) {
        parsedBox(textOf(name), box, sort);
    }

    /** The text was parsed in a way that the search cannot write, such as with another radix. */
    public static void unparsed(String text, int spot) {
        if (text != null && TextInputs.isInput(text)) {
            ExploreNative.loseAt(spot);
        }
    }

    /** After a generator has been made or seeded. Its draws are inputs if there is no seed, or if that is one. */
    public static void seeded(Object generator, Object seed) {
        RandomInputs.seed(generator, seed != null);
    }

    public static void unseeded(Object generator) {
        // A subclass may be a test's stand-in, whose values are fixed.
        RandomInputs.seed(generator, generator.getClass() == Random.class
                || generator.getClass() == SplittableRandom.class);
    }

    /** Gives the bits that the program is to see. The bound is exclusive, and equals the origin if there is none. */
    public static long random(Object generator, long bits, long origin, long bound, String place, char sort) {
        return RandomInputs.random(generator, bits, origin, bound, place, sort);
    }

    public static long clock(long real, String place, boolean isNanos) {
        return RandomInputs.clock(real, place, isNanos);
    }

    /** The range is inclusive, and empty if there is none. */
    public static long marked(long bits, String name, long least, long most, char sort) {
        SymbolicThread symbolic = SymbolicThread.visible();
        if (symbolic == null) {
            return bits;
        }
        symbolic.thread.hide();
        try {
            String input = InputSources.MARKED + name;
            long value = InputChoices.chosen(input, sort, bits, least, most);
            symbolic.input = InputChoices.note(input, sort, value, least, most, null, "", true);
            return value;
        } finally {
            symbolic.thread.show();
        }
    }

    /** The term of the value that one of the three hooks above has just given. */
    public static Object term() {
        SymbolicThread symbolic = SymbolicThread.current();
        Term input = symbolic == null ? null : symbolic.input;
        if (input != null) {
            symbolic.input = null;
        }
        return input;
    }

    private static String textOf(String property) {
        return property == null || property.isEmpty() ? null : property(property, System.getProperty(property));
    }
}
