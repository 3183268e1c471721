package racewit.runtime.jdk;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Values;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Parts;

/** Which element of a container a call is about, found without running any of the program's code. */
final class Elements {
    /** A thread remembers the last so many maps whose entries it has asked for. */
    static final int MAPS = 4;

    /** Another thread may be changing the map, so no walk through it is endless. */
    private static final int MAX_LINKS = 1 << 10;

    private static final long FIRST = Parts.STRUCTURE + 1;

    private Elements() {
    }

    /** Gives {@link Parts#WHOLE} if that cannot be told. */
    static long of(ClassInfo type, Object receiver, Object container, Object argument, long index) {
        if (receiver instanceof List) {
            Binding.Table table = Models.tableOf(type);
            boolean isNear = receiver == container || Memory.UNSAFE.getReference(receiver, table.behind) == container;
            long start = table.start == 0 ? 0 : Memory.UNSAFE.getInt(receiver, table.start);
            return isNear && index >= 0 ? FIRST + start + index : Parts.WHOLE;
        }
        Object key = receiver instanceof Map ? argument : link(receiver, "key");
        if (container instanceof IdentityHashMap) {
            return Parts.WHOLE;
        } else if (key instanceof String text) {
            return FIRST + (MapOperation.spread(text) << Integer.SIZE | text.hashCode() & 0xffff_ffffL);
        } else if (key instanceof Integer || key instanceof Long || key instanceof Short || key instanceof Byte) {
            return FIRST + (((Number) key).longValue() & Long.MAX_VALUE >> 1);
        }
        return key instanceof Enum<?> constant ? FIRST + constant.ordinal()
                : key instanceof Character letter ? FIRST + letter : Parts.WHOLE;
    }

    static void rememberMap(ProgramThread thread, Object map) {
        WeakReference<?>[] maps = thread.maps;
        if (maps[0] == null || maps[0].get() != map) {
            System.arraycopy(maps, 0, maps, 1, MAPS - 1);
            maps[0] = new WeakReference<>(map);
        }
    }

    /** The map that has an entry, if it is among those; or else the entry itself. */
    static Object mapOf(ProgramThread thread, Object entry) {
        for (WeakReference<?> remembered : thread.maps) {
            Object map = remembered == null ? null : remembered.get();
            if (map instanceof HashMap && isInTable(entry, map) || map instanceof TreeMap && isInTree(entry, map)) {
                return map;
            }
        }
        return entry;
    }

    private static boolean isInTable(Object entry, Object map) {
        long hash = Values.offsetOf(entry.getClass(), "hash");
        if (hash == 0 || !(link(map, HashMap.class, "table") instanceof Object[] table)) {
            return false;
        }
        Object node = table[Memory.UNSAFE.getInt(entry, hash) & table.length - 1];
        for (int i = 0; i < MAX_LINKS && node != null && node != entry; i++) {
            node = link(node, "next");
        }
        return node == entry;
    }

    private static boolean isInTree(Object entry, Object map) {
        Object root = link(map, TreeMap.class, "root");
        Object node = entry;
        for (int i = 0; i < MAX_LINKS && node != null && node != root; i++) {
            node = link(node, "parent");
        }
        return node != null && node == root;
    }

    private static Object link(Object object, String name) {
        return link(object, object.getClass(), name);
    }

    private static Object link(Object object, Class<?> type, String name) {
        Field field = ClassInfo.of(type).field(name);
        return field == null || field.type != 'L' && field.type != '[' ? null
                : Memory.UNSAFE.getReference(object, field.offset);
    }
}
