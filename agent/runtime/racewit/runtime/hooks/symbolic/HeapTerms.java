package racewit.runtime.hooks.symbolic;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import racewit.runtime.hooks.JdkHooks;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadows;
import racewit.runtime.vm.exploring.ExploreNative;

/**
 * The terms of fields and elements. Each is kept with the value that it stands for, so that a write by code which is
 * not followed shows at the next read.
 */
final class HeapTerms {
    /** The field that holds the value of a box or an atomic number. */
    static final String VALUE = "value";
    private static final int FEW_ARRAYS = 8;
    private static final int MAX_CELLS = 1 << 20;

    private static final Map<Cell, Cell> CELLS = new HashMap<>();
    private static final Set<Long> ARRAYS = new HashSet<>();
    /** By the low bits of its name's hash: whether such a field has ever had a term. */
    private static final boolean[] NAMES = new boolean[1024];
    /** The arrays that have ever had a term, or null once they are too many to look through. */
    private static Object[] fewArrays = {};

    private HeapTerms() {
    }

    static boolean mayHaveField(int hash) {
        return NAMES[hash & NAMES.length - 1];
    }

    static boolean mayHaveArray(Object array) {
        Object[] few = fewArrays;
        for (int i = 0; few != null && i < few.length; i++) {
            if (few[i] == array) {
                return true;
            }
        }
        return few == null;
    }

    /** The class that has the static field which an instruction names. */
    static Class<?> declaring(Class<?> owner, String name) {
        JdkHooks.hide();
        try {
            Field field = ClassInfo.of(owner).field(name);
            return field == null ? owner : field.declaring.type();
        } finally {
            JdkHooks.show();
        }
    }

    /** The term of the field with this name, or else of the element at this index, which has just been read. */
    static synchronized Term get(Object object, String name, int index, long bits) {
        JdkHooks.hide();
        try {
            Cell cell = CELLS.get(new Cell(object, name, index));
            if (cell != null && cell.bits != bits) {
                CELLS.remove(cell);
                ExploreNative.lose("code that is not followed changed a variable that depended on an input");
            }
            return cell != null && cell.bits == bits ? cell.term : null;
        } finally {
            JdkHooks.show();
        }
    }

    static synchronized void putField(Object object, String name, int hash, long bits, Term term) {
        NAMES[hash & NAMES.length - 1] |= term != null;
        Term old = put(new Cell(object, name, 0), bits, term);
        boolean isBox = object instanceof Integer || object instanceof Long || object instanceof Boolean;
        if (isBox && old != null && old != term) {
            ExploreNative.lose("a small number that depended on an input shared its box with another");
        }
    }

    static synchronized void putElement(Object array, int index, long bits, Term term) {
        if (!mayHaveArray(array)) {
            Object[] more = fewArrays.length == FEW_ARRAYS ? null : Arrays.copyOf(fewArrays, fewArrays.length + 1);
            if (more != null) {
                more[more.length - 1] = array;
            }
            fewArrays = more;
        }
        put(new Cell(array, null, index), bits, term);
    }

    /** Whether any of an array's elements has had a term. */
    static synchronized boolean hasArray(Object array) {
        JdkHooks.hide();
        try {
            return ARRAYS.contains(Shadows.of(array).id);
        } finally {
            JdkHooks.show();
        }
    }

    /** Gives the term that the cell had. */
    private static Term put(Cell cell, long bits, Term term) {
        JdkHooks.hide();
        try {
            Cell old = CELLS.remove(cell);
            if (term != null && CELLS.size() == MAX_CELLS) {
                ExploreNative.lose("too many fields and elements depended on inputs to follow them all");
            } else if (term != null) {
                cell.bits = bits;
                cell.term = term;
                CELLS.put(cell, cell);
                if (cell.name == null && cell.index >= 0) {
                    ARRAYS.add(cell.object);
                }
            }
            return old == null ? null : old.term;
        } finally {
            JdkHooks.show();
        }
    }

    /** One variable. It names its object by a number, and so does not keep it alive. */
    private static final class Cell {
        final long object;
        final String name;
        final int index;
        long bits;
        Term term;

        Cell(Object object, String name, int index) {
            this.object = Shadows.of(object).id;
            this.name = name;
            this.index = index;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Cell cell && object == cell.object && index == cell.index
                    && (name == null ? cell.name == null : name.equals(cell.name));
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(object) + (name == null ? index : name.hashCode());
        }
    }
}
