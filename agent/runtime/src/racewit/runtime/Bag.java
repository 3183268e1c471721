package racewit.runtime;

import java.util.Arrays;

/** A list that compares by identity. A mocking agent can rewrite the JDK's, so that it calls back into the hooks. */
final class Bag<T> {
    private static final Object[] NONE = {};

    private Object[] items = NONE;
    private int size;

    int size() {
        return size;
    }

    @SuppressWarnings("unchecked")
    T get(int index) {
        return (T) items[index];
    }

    void add(T item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size + 2);
        }
        items[size++] = item;
    }

    /** -1 if it is not there. */
    int lastIndexOf(T item) {
        int index = size - 1;
        while (index >= 0 && items[index] != item) {
            index--;
        }
        return index;
    }

    void remove(T item) {
        int index = lastIndexOf(item);
        if (index >= 0) {
            if (index < --size) {
                System.arraycopy(items, index + 1, items, index, size - index);
            }
            items[size] = null;
        }
    }
}
