package racewit.runtime.hooks.symbolic;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import racewit.runtime.hooks.JdkHooks;
import racewit.runtime.vm.InputSources;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * Arguments, properties and environment variables, which become inputs where they are parsed.
 *
 * <p>It is the text that a search changes, never what a parser returns. So each run is one that a user could start,
 * even where a number is put down to the wrong text.
 */
final class TextInputs {
    /** The properties with these prefixes describe the JVM, and no user chooses them. */
    private static final String[] OF_THE_JVM = {"java.", "jdk.", "sun.", "os.", "user.", "file.", "line.", "path."};

    /** By input: the string that the program was given, which no other input or literal shares. */
    private static final Map<String, String> GIVEN = new HashMap<>();
    private static final Set<String> DEFAULTED = new HashSet<>();
    private static final Set<String> OWN_PROPERTIES = new HashSet<>();
    private static boolean hasArguments;

    private TextInputs() {
    }

    /** A test may call a {@code main} too, but what it passes is no input. */
    static synchronized void arguments(String[] arguments) {
        JdkHooks.hide();
        try {
            String command = System.getProperty("sun.java.command", "");
            if (!hasArguments && arguments != null && command.endsWith(" " + String.join(" ", arguments))) {
                for (int i = 0; i < arguments.length; i++) {
                    String input = InputSources.ARGUMENTS + i;
                    String chosen = InputChoices.chosenText(input);
                    arguments[i] = track(input, chosen != null ? chosen : arguments[i], false);
                }
            }
            hasArguments = true;
        } finally {
            JdkHooks.show();
        }
    }

    /** Null if the property is no input. */
    static synchronized String propertyInput(String name) {
        for (String prefix : OF_THE_JVM) {
            if (name == null || name.startsWith(prefix)) {
                return null;
            }
        }
        JdkHooks.hide();
        try {
            return OWN_PROPERTIES.contains(name) ? null : InputSources.PROPERTIES + name;
        } finally {
            JdkHooks.show();
        }
    }

    /** Sets a property to its chosen value again, since a test runner sets its own after the JVM has started. */
    static void setProperty(String name) {
        JdkHooks.hide();
        try {
            String chosen = InputChoices.chosenText(propertyInput(name));
            if (chosen != null && !name.isEmpty()) {
                System.setProperty(name, chosen);
            }
        } finally {
            JdkHooks.show();
        }
    }

    static synchronized void ownProperty(String name) {
        JdkHooks.hide();
        OWN_PROPERTIES.add(name);
        JdkHooks.show();
    }

    /** Gives a string with this text by which a parser's argument can be known. */
    static synchronized String track(String input, String text, boolean isDefault) {
        SymbolicThread symbolic = SymbolicThread.current();
        if (symbolic != null) {
            symbolic.missingText = text == null ? input : null;
        }
        if (input == null || text == null) {
            return text;
        }
        JdkHooks.hide();
        try {
            if (!text.equals(GIVEN.get(input))) {
                GIVEN.put(input, new String(text));
            }
            if (isDefault) {
                DEFAULTED.add(input);
            }
            return GIVEN.get(input);
        } finally {
            JdkHooks.show();
        }
    }

    /** The term of a value that was parsed from a text, if that is an input's. A missing text has a value too. */
    static synchronized Term parsed(String text, long bits, char sort) {
        SymbolicThread symbolic = SymbolicThread.visible();
        if (symbolic == null) {
            return null;
        }
        symbolic.thread.hide();
        try {
            String input = text == null ? symbolic.missingText : inputOf(text);
            symbolic.missingText = null;
            if (input == null) {
                return null;
            }
            String whole = text == null ? "" : GIVEN.get(input);
            String prefix = whole.substring(0, whole.length() - (text == null ? 0 : text.length()));
            boolean isDefault = text == null || DEFAULTED.contains(input);
            return InputChoices.note(input, sort, bits, 1, 0, null, prefix, isDefault);
        } finally {
            symbolic.thread.show();
        }
    }

    static synchronized boolean isInput(String text) {
        JdkHooks.hide();
        try {
            String input = inputOf(text);
            return input != null && InputChoices.isVaried(input);
        } finally {
            JdkHooks.show();
        }
    }

    /** The input that is this very string; or else the only one that ends with it, as {@code --size=5} does. */
    private static String inputOf(String text) {
        String ending = "=" + text;
        String found = null;
        int candidates = 0;
        for (Map.Entry<String, String> given : GIVEN.entrySet()) {
            if (given.getValue() == text) {
                return given.getKey();
            }
            if (given.getValue().endsWith(ending)) {
                found = given.getKey();
                candidates++;
            }
        }
        if (candidates != 1) {
            loseParts(text);
        }
        return candidates == 1 ? found : null;
    }

    /** Counts the inputs that a number was perhaps cut out of, as out of {@code 2,4}. */
    private static void loseParts(String text) {
        for (Map.Entry<String, String> given : GIVEN.entrySet()) {
            String whole = given.getValue();
            int start = whole.indexOf(text);
            if (start >= 0 && !text.isEmpty() && !whole.equals(text) && InputChoices.isVaried(given.getKey())
                    && !isAlphanumericAt(whole, start - 1) && !isAlphanumericAt(whole, start + text.length())) {
                ExploreNative.lose("a value that was parsed from a part of " + given.getKey() + " was no input");
            }
        }
    }

    private static boolean isAlphanumericAt(String text, int index) {
        return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
    }
}
