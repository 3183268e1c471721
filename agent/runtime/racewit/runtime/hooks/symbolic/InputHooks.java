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
        Texts.arguments(arguments);
    }

    /** Before a property is read. */
    public static void readsProperty(String name) {
        Texts.setProperty(name);
    }

    /** Before a property is set. It is then the program's own variable, and no input. */
    public static void setsProperty(String name) {
        Texts.ownProperty(name);
    }

    /** Gives the text that the program is to see. */
    public static String property(String name, String text) {
        return Texts.track(Texts.propertyInput(name), text, text != null && System.getProperty(name) == null);
    }

    public static String environment(String name, String text) {
        return Texts.track(InputSources.ENVIRONMENT + name, text, false);
    }

    /** Gives the term of a value that was parsed from this text. */
    public static Object parsed(String text, long bits, char sort) {
        return Texts.parsed(text, bits, sort);
    }

    public static void parsedBox(String text, Object box, char sort) {
        if (box != null) {
            long bits = Origins.bitsOf(box);
            Heap.putField(box, Heap.VALUE, Heap.VALUE.hashCode(), bits, Texts.parsed(text, bits, sort));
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
        if (text != null && Texts.isInput(text)) {
            ExploreNative.loseAt(spot);
        }
    }

    /** After a generator has been made or seeded. Its draws are inputs if there is no seed, or if that is one. */
    public static void seeded(Object generator, Object seed) {
        Draws.seed(generator, seed != null);
    }

    public static void unseeded(Object generator) {
        // A subclass may be a test's stand-in, whose values are fixed.
        Draws.seed(generator, generator.getClass() == Random.class || generator.getClass() == SplittableRandom.class);
    }

    /** Gives the bits that the program is to see. The bound is exclusive, and equals the origin if there is none. */
    public static long random(Object generator, long bits, long origin, long bound, String place, char sort) {
        return Draws.random(generator, bits, origin, bound, place, sort);
    }

    public static long clock(long real, String place, boolean isNanos) {
        return Draws.clock(real, place, isNanos);
    }

    /** The range is inclusive, and empty if there is none. */
    public static long marked(long bits, String name, long least, long most, char sort) {
        Member member = Member.visible();
        if (member == null) {
            return bits;
        }
        member.actor.hide();
        try {
            String input = InputSources.MARKED + name;
            long value = Origins.chosen(input, sort, bits, least, most);
            member.input = Origins.note(input, sort, value, least, most, null, "", true);
            return value;
        } finally {
            member.actor.show();
        }
    }

    /** The term of the value that one of the three hooks above has just given. */
    public static Object term() {
        Member member = Member.current();
        Term input = member == null ? null : member.input;
        if (input != null) {
            member.input = null;
        }
        return input;
    }

    private static String textOf(String property) {
        return property == null || property.isEmpty() ? null : property(property, System.getProperty(property));
    }
}
