package racewit.runtime.vm;

import java.util.Arrays;

/** A list that compares by identity. A mocking agent can rewrite the JDK's, so that it calls back into the hooks. */
public final class IdentityList<T> {
    private static final Object[] NONE = {};

    private Object[] items = NONE;
    private int size;

    public int size() {
        return size;
    }

    @SuppressWarnings("unchecked")
    public T get(int index) {
        return (T) items[index];
    }

    public void add(T item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size + 2);
        }
        items[size++] = item;
    }

    /** -1 if it is not there. */
    public int lastIndexOf(T item) {
        int index = size - 1;
        while (index >= 0 && items[index] != item) {
            index--;
        }
        return index;
    }

    public void remove(T item) {
        int index = lastIndexOf(item);
        if (index >= 0) {
            if (index < --size) {
                System.arraycopy(items, index + 1, items, index, size - index);
            }
            items[size] = null;
        }
    }
}
