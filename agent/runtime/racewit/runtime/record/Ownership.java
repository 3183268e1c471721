package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.Cards;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.ThreadState;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Traits;

/**
 * Leaves out of the log what hot sites do to objects that one thread owns.
 *
 * <p>Such an object's {@link Card} keeps only the last read and write of each field. When a second thread touches it,
 * those are logged as notes, and their sites log everything again for a while, since their objects are not so private
 * after all.
 */
public final class Ownership {
    private Ownership() {
    }

    /** The fast path for a field, where the thread {@linkplain ThreadState#isQuickAt is quick}. */
    @ForceInline
    public static boolean skipsField(ThreadState thread, Site site, int card, boolean writes) {
        int cells = isHotAndOwn(thread, site, Card.owner(card)) ? Card.cellsFor(thread, card, site.field) : 0;
        if (cells != 0) {
            fill(thread, site, thread.visitBusily(site, 1), card, cells, writes);
        }
        return cells != 0;
    }

    /** Likewise, for an element. */
    @ForceInline
    public static boolean skipsElement(ThreadState thread, Site site, Shadow shadow, int index, boolean writes) {
        boolean skips = isHotAndOwn(thread, site, shadow.owner) && shadow.card != 0;
        if (skips) {
            remember(thread, site, thread.visitBusily(site, 1), shadow, index, writes);
        }
        return skips;
    }

    /** Gives whether an access to a field of an object that has no shadow has been left out. */
    @DontInline
    public static boolean takesField(ThreadState thread, Site site, Object object) {
        if (site.markOffset <= 0 || site.credit > 0 || !Agent.summarising) {
            return false;
        }
        int card = -Memory.UNSAFE.getInt(object, site.markOffset);
        if (card < 0 || card > 0 && Card.owner(card) != thread.number) {
            return false;
        }
        if (card == 0 || Card.cellsFor(thread, card, site.field) == 0) {
            card = replaceCard(thread, site, object, card);
        }
        if (card != 0) {
            int cells = Card.cellsFor(thread, card, site.field);
            fill(thread, site, thread.visit(site), card, cells, site.is(Traits.WRITES));
        }
        return card != 0;
    }

    /** Gives 0 if there is no new card, or if another thread has come between. */
    private static int replaceCard(ThreadState thread, Site site, Object object, int earlier) {
        Object held = Memory.UNSAFE.getReference(object, site.home);
        if (held instanceof Shadow || !ClassInfo.of(object.getClass()).usesMark) {
            return 0;
        }
        int card = earlier == 0 && site.is(Traits.CONSTRUCTS) ? Card.ofNew(thread)
                : Card.enlarged(thread, earlier, site.field.declaring.cardBytes(false));
        if (card == 0 || !Memory.UNSAFE.compareAndSetInt(object, site.markOffset, -earlier, -card)) {
            return 0;
        }
        if (Memory.UNSAFE.compareAndSetReference(object, site.home, held, Cards.lastToken(thread))) {
            return card;
        }
        giveCard(thread, Shadows.inField(object, site.home), card);
        return 0;
    }

    /** Whether this access need not be logged. If so, it has been noted on the shadow's card. */
    public static boolean skip(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        if (shadow.owner != thread.number || !Agent.summarising) {
            return false;
        }
        if (site.credit > 0) {
            site.credit--;
            return false;
        }
        boolean skips = hasRoom(thread, site, shadow);
        if (skips) {
            rememberPart(thread, site, visit, shadow, index, writes);
        }
        return skips;
    }

    /** Likewise, for an access whose visit has yet to be counted. It is counted if the answer is yes. */
    public static boolean takes(ThreadState thread, Site site, Shadow shadow, int index) {
        boolean takes = isHotAndOwn(thread, site, shadow.owner) && Agent.summarising && hasRoom(thread, site, shadow);
        if (takes) {
            rememberPart(thread, site, thread.visit(site), shadow, index, site.is(Traits.WRITES));
        }
        return takes;
    }

    private static boolean hasRoom(ThreadState thread, Site site, Shadow shadow) {
        Field field = site.field;
        if (field == null) {
            return hasCard(thread, shadow);
        }
        return !field.isVolatile && (shadow.card != 0 && Card.cellsFor(thread, shadow.card, field) != 0
                || enlargesCard(thread, shadow, field.declaring.cardBytes(field.isStatic)));
    }

    private static void rememberPart(ThreadState thread, Site site, int visit, Shadow shadow, int index,
            boolean writes) {
        if (site.field == null) {
            remember(thread, site, visit, shadow, index, writes);
            return;
        }
        // A thread that comes between may swap the card.
        int card = shadow.card;
        fill(thread, site, visit, card, Math.max(Card.WHOLE, Card.cellsFor(thread, card, site.field)), writes);
    }

    /** Gives an object that the thread owns a card, if it has none and there is room. */
    public static boolean hasCard(ThreadState thread, Shadow shadow) {
        return shadow.card != 0 || enlargesCard(thread, shadow, Card.FIELDS);
    }

    @DontInline
    private static boolean enlargesCard(ThreadState thread, Shadow shadow, int bytes) {
        int earlier = shadow.card;
        int card = Card.enlarged(thread, earlier, bytes);
        if (card == 0) {
            return false;
        }
        giveCard(thread, shadow, card);
        ClassInfo info = shadow.object == null ? null : ClassInfo.of(shadow.object.getClass());
        if (info != null && info.usesMark) {
            Memory.UNSAFE.compareAndSetInt(shadow.object, info.markOffset, -earlier, -card);
        }
        return true;
    }

    private static void giveCard(ThreadState thread, Shadow shadow, int card) {
        shadow.cardToken = Cards.lastToken(thread);
        Memory.UNSAFE.storeFence();
        shadow.card = card;
    }

    /** Whether a loop's accesses to an array are not to be left out: it is shared, or others at this site have been. */
    @ForceInline
    public static boolean mayBeShared(ThreadState thread, Site site, Shadow shadow, int count) {
        if (shadow.owner != thread.number || site.credit <= 0) {
            return shadow.owner == Shadow.SHARED;
        }
        site.credit -= count;
        shadow.lastSite = site.id;
        return true;
    }

    @ForceInline
    private static boolean isHotAndOwn(ThreadState thread, Site site, int owner) {
        return owner == thread.quickNumber && site.credit <= 0;
    }

    /** Notes an access to an object as a whole. It must {@linkplain #hasCard have a card}. */
    @ForceInline
    public static void remember(ThreadState thread, Site site, int visit, Shadow shadow, int index, boolean writes) {
        int card = shadow.card;
        fill(thread, site, visit, card, Card.WHOLE, writes);
        Card.setIndex(card, writes, index);
    }

    @ForceInline
    private static void fill(ThreadState thread, Site site, int visit, int card, int cells, boolean writes) {
        Card.fill(card, cells, writes, (long) site.id << 32 | visit & 0xffff_ffffL, ++thread.progress);
    }

    /** Counts so many accesses, and gives the thread's progress. The count must not carry into the high half. */
    @ForceInline
    static long leaveOut(ThreadState thread, long accesses) {
        thread.progress = thread.progress + (accesses & Integer.MAX_VALUE) & ~(1L << 31);
        return thread.progress;
    }
}
