package racewit.runtime.state;

import java.lang.ref.PhantomReference;
import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.Stable;
import racewit.runtime.vm.Memory;

/**
 * Hands out {@link Card}s from a page of native memory. Each object that has a card refers to its page's token, so the
 * collector tells when a page can be used again.
 */
public final class Cards {
    /** A card's number counts these bytes. */
    static final int UNIT = 16;

    /** The address of all pages; 0 until one is needed. */
    @Stable
    static long start;

    private static final int PAGE_BYTES = 4096;
    /** All pages together may have twice the heap's size, within bounds. */
    private static final long BYTES = Math.max(1L << 29, 2 * Math.min(Runtime.getRuntime().maxMemory(), 1L << 31));
    /** A thread gets pages of its own after so many cards. Until then, its cards keep so far from the next. */
    private static final int FEW = 16;
    private static final int APART = 128;
    /** The collector does not see the pages fill. Once there are so many, each comes with garbage that it does see. */
    private static final int MANY_PAGES = 1 << 14;
    private static final int GARBAGE_BYTES = 2 * PAGE_BYTES;
    /** The pages are searched anew once none was free for one in so many. */
    private static final int PAGES_PER_MISS = 16;
    private static final Cards COMMON = new Cards();

    /** By page. The first is never used. */
    private static PhantomReference<?>[] tokens = new PhantomReference<?>[2];
    private static int pages = 1;
    private static int mostPages;
    /** The search for a free page goes on from here. */
    private static int searched = 1;
    private static int misses;
    private static byte[] garbage;

    /** That of the page of its last card. */
    private Object token;
    private int next;
    private int end;
    private int taken;

    /** Gives an empty card, or 0 if there is no room. It lasts for as long as {@link #lastToken} does. */
    static int take(ThreadState thread, int bytes) {
        Cards own = thread.cards;
        return own.taken >= FEW ? own.take(bytes) : takeCommon(own, bytes);
    }

    @DontInline
    private static synchronized int takeCommon(Cards own, int bytes) {
        int card = COMMON.take(Math.max(bytes, Math.min(PAGE_BYTES, bytes + APART)));
        own.token = COMMON.token;
        own.taken++;
        return card;
    }

    /** The token of the last card that the thread has taken. */
    static Object lastToken(ThreadState thread) {
        return thread.cards.token;
    }

    private int take(int bytes) {
        int units = bytes / UNIT;
        if (next + units > end && (bytes > PAGE_BYTES || !turnPage())) {
            return 0;
        }
        next += units;
        return next - units;
    }

    @DontInline
    private boolean turnPage() {
        Object fresh = new Object();
        int page = takePage(new PhantomReference<>(fresh, null));
        if (page != 0) {
            Memory.UNSAFE.setMemory(start + (long) page * PAGE_BYTES, PAGE_BYTES, (byte) 0);
            token = fresh;
            next = page * (PAGE_BYTES / UNIT);
            end = next + PAGE_BYTES / UNIT;
        }
        return page != 0;
    }

    private static synchronized int takePage(PhantomReference<?> token) {
        if (mostPages == 0) {
            reserve();
        }
        garbage = pages > MANY_PAGES && pages < mostPages ? new byte[GARBAGE_BYTES] : null;
        if (searched == pages && ++misses > pages / PAGES_PER_MISS) {
            searched = 1;
            misses = 0;
        }
        while (searched < pages && !tokens[searched].refersTo(null)) {
            searched++;
        }
        if (searched == pages && !addPage()) {
            return 0;
        }
        tokens[searched] = token;
        return searched++;
    }

    private static boolean addPage() {
        if (pages >= mostPages) {
            return false;
        }
        tokens = pages < tokens.length ? tokens : Arrays.copyOf(tokens, 2 * pages);
        pages++;
        return true;
    }

    /** It takes memory only where it is used. */
    private static void reserve() {
        try {
            start = Memory.UNSAFE.allocateMemory(BYTES) + APART & -APART;
            mostPages = (int) (BYTES / PAGE_BYTES) - 1;
        } catch (OutOfMemoryError refused) {
            mostPages = 1;
        }
    }
}
