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
    private static final long LEAST_BYTES = 1L << 29;
    private static final long MOST_BYTES = 1L << 32;
    /** A thread gets pages of its own after so many cards. Until then, its cards keep so far from the next. */
    private static final int FEW = 16;
    private static final int APART = 128;
    /** After so many new pages with no collection, each brings the next one nearer by some garbage. */
    private static final int PAGES_BETWEEN_COLLECTIONS = 1 << 13;
    private static final int GARBAGE_BYTES = 4 * PAGE_BYTES;
    private static final Cards COMMON = new Cards();

    /** By page. The first is never used. */
    private static PhantomReference<?>[] tokens = new PhantomReference<?>[FEW];
    private static int pages = 1;
    private static int mostPages;
    /** The search for a free page goes on from here. */
    private static int searched = 1;
    /** Since that search began: how often no page was free, and an object that the next collection takes. */
    private static int misses;
    private static PhantomReference<?> sentinel = new PhantomReference<>(new Object(), null);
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
        if (searched == pages && misses > pages / FEW && sentinel.refersTo(null)) {
            sentinel = new PhantomReference<>(new Object(), null);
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
        garbage = ++misses > PAGES_BETWEEN_COLLECTIONS && pages < mostPages ? new byte[GARBAGE_BYTES] : null;
        if (pages >= mostPages) {
            return false;
        }
        tokens = pages < tokens.length ? tokens : Arrays.copyOf(tokens, 2 * pages);
        pages++;
        return true;
    }

    /** It takes memory only where it is used. */
    private static void reserve() {
        long bytes = Math.max(LEAST_BYTES, 2 * Math.min(Runtime.getRuntime().maxMemory(), MOST_BYTES / 2));
        try {
            start = Memory.UNSAFE.allocateMemory(bytes) + APART & -APART;
            mostPages = (int) (bytes / PAGE_BYTES) - 1;
        } catch (OutOfMemoryError refused) {
            mostPages = 1;
        }
    }
}
