package racewit.runtime.state;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;
import racewit.runtime.vm.Traits;

/**
 * The sites that have run, by the numbers that instrumented code passes. Those are constants, so the JIT makes a
 * constant of the site too.
 */
public final class Sites {
    private static final int PAGE_BITS = 12;
    @Stable
    private static final Site[][] PAGES = new Site[1 << Traits.NUMBER_BITS - PAGE_BITS][];

    private static long[] watched = {};

    private Sites() {
    }

    /** Null if the site has not run yet. */
    public static Site peek(int id) {
        Site[] page = PAGES[id >>> PAGE_BITS];
        return page == null ? null : page[id & (1 << PAGE_BITS) - 1];
    }

    public static Site get(int id) {
        Site site = peek(id);
        return site != null ? site : add(id);
    }

    @DontInline
    private static Site add(int id) {
        return add(new Site(id));
    }

    private static synchronized Site add(Site site) {
        if (peek(site.id) == null) {
            site.watchIfAmong(watched);
            set(site.id, site);
        }
        return peek(site.id);
    }

    /** Has the scheduler hear of every visit to the sites with these keys. */
    public static synchronized void watch(long[] keys) {
        watched = keys.clone();
        Arrays.sort(watched);
        for (Site[] page : PAGES) {
            for (int i = 0; page != null && i < page.length; i++) {
                if (page[i] != null) {
                    page[i].watchIfAmong(watched);
                }
            }
        }
    }

    /** Forgets the sites of an unloaded class, whose numbers are about to be used again. Its code is gone with it. */
    public static synchronized void forget(int first, int count) {
        for (int id = first; id < first + count; id++) {
            set(id, null);
        }
    }

    private static void set(int id, Site site) {
        if (PAGES[id >>> PAGE_BITS] == null) {
            PAGES[id >>> PAGE_BITS] = new Site[1 << PAGE_BITS];
        }
        PAGES[id >>> PAGE_BITS][id & (1 << PAGE_BITS) - 1] = site;
    }
}
