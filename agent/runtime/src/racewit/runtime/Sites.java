package racewit.runtime;

import java.util.Arrays;

/** The sites that have run, by the numbers that instrumented code passes. */
final class Sites {
    private static Site[] table = new Site[1 << 14];

    private Sites() {
    }

    /** Null if the site has not run yet. */
    static Site peek(int id) {
        Site[] known = table;
        return id < known.length ? known[id] : null;
    }

    static Site get(int id) {
        Site site = peek(id);
        return site != null ? site : add(new Site(id));
    }

    private static synchronized Site add(Site site) {
        if (site.id >= table.length) {
            table = Arrays.copyOf(table, Integer.highestOneBit(site.id) << 1);
        }
        if (table[site.id] == null) {
            table[site.id] = site;
        }
        return table[site.id];
    }

    /** Forgets the sites of an unloaded class, whose numbers are about to be used again. */
    static synchronized void forget(int first, int count) {
        Arrays.fill(table, Math.min(first, table.length), Math.min(first + count, table.length), null);
    }
}
