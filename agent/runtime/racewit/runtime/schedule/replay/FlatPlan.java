package racewit.runtime.schedule.replay;

/** A plan as the Rust side hands it over. {@code PlanHeader} says how its words refer to lists and texts. */
final class FlatPlan {
    final long[] words;
    private final String[] texts;

    FlatPlan(long[] words, String[] texts) {
        this.words = words;
        this.texts = texts;
    }

    int number(int word) {
        return (int) words[word];
    }

    String text(int word) {
        return texts[number(word)];
    }

    /** The length of the list that a word refers to. */
    int length(int word) {
        return number(number(word));
    }

    /** Where its items begin. */
    int items(int word) {
        return number(word) + 1;
    }
}
