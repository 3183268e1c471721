package racewit.runtime.record;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import racewit.runtime.state.Agent;
import racewit.runtime.state.Card;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Dealer;
import racewit.runtime.state.ElementCells;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.state.StandIn;
import racewit.runtime.state.ThreadState;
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
        int cells = isHotAndOwn(thread, site, card) ? Card.cellsFor(thread, card, site.field) : 0;
        if (cells != 0) {
            fill(thread, site, thread.visitBusily(site, 1), card, cells, writes);
        }
        return cells != 0;
    }

    /** Likewise, for an element. */
    @ForceInline
    public static boolean skipsElement(ThreadState thread, Site site, int card, int index, boolean writes) {
        boolean skips = isHotAndOwn(thread, site, card);
        if (skips) {
            rememberElement(thread, site, thread.visitBusily(site, 1), card, index, writes);
        }
        return skips;
    }

    /** Gives whether an access to a field has been counted and left out. The object has the agent's fields. */
    @DontInline
    public static boolean takesField(ThreadState thread, Site site, Object object) {
        int card = site.markOffset > 0 && isHot(site) ? Dealer.forField(thread, site, object) : 0;
        return card != 0 && takes(thread, site, card);
    }

    /** Likewise, for one with a shadow. */
    @DontInline
    public static boolean takesField(ThreadState thread, Site site, Shadow shadow) {
        int card = !site.field.isVolatile && isHot(site) ? Dealer.forField(thread, site.field, shadow) : 0;
        return card != 0 && takes(thread, site, card);
    }

    /** Likewise, for an element. */
    @DontInline
    public static boolean takesElement(ThreadState thread, Site site, StandIn standIn, int index) {
        int card = cardOf(thread, site, standIn, Card.OF_ARRAY);
        if (card != 0) {
            rememberElement(thread, site, thread.visit(site), card, index, site.is(Traits.WRITES));
        }
        return card != 0;
    }

    private static boolean takes(ThreadState thread, Site site, int card) {
        fill(thread, site, thread.visit(site), card, Card.cellsFor(thread, card, site.field), site.is(Traits.WRITES));
        return true;
    }

    /** The card on which an access to an object as a whole may be remembered, with so many bytes; or 0. */
    @ForceInline
    public static int cardOf(ThreadState thread, Site site, StandIn standIn, int bytes) {
        return isHot(site) ? Dealer.forWhole(thread, site, standIn, bytes) : 0;
    }

    /** Likewise. */
    public static int cardOf(ThreadState thread, Site site, Object object, ClassInfo info) {
        return info.shadowOffset == 0 ? cardOf(thread, site, thread.standInOf(object, site.id), Card.FIELDS)
                : isHot(site) ? Dealer.forWhole(thread, site, Shadows.of(object, info), Card.FIELDS) : 0;
    }

    /** Whether an access to a field or an element need not be logged. If so, it has been noted on the card. */
    public static boolean skips(ThreadState thread, Site site, int visit, Shadow shadow, int index) {
        Field field = site.field;
        int card = !isWarmedUp(thread, site, shadow) ? 0
                : field == null ? Dealer.forWhole(thread, site, shadow, Card.OF_ARRAY)
                : Dealer.forField(thread, field, shadow);
        if (card != 0 && field == null) {
            rememberElement(thread, site, visit, card, index, site.is(Traits.WRITES));
        } else if (card != 0) {
            fill(thread, site, visit, card, Card.cellsFor(thread, card, field), site.is(Traits.WRITES));
        }
        return card != 0;
    }

    /** Likewise, for a call to a JDK object, with the flags of its record. */
    public static boolean skipsCall(ThreadState thread, Site site, int visit, Shadow shadow, int flags,
            boolean writes) {
        int card = isWarmedUp(thread, site, shadow) ? Dealer.forWhole(thread, site, shadow, Card.FIELDS) : 0;
        if (card != 0) {
            remember(thread, site, visit, card, ~flags, writes);
        }
        return card != 0;
    }

    /** Whether the thread owns the object, and the site is hot. If it is not, this access counts towards that. */
    private static boolean isWarmedUp(ThreadState thread, Site site, Shadow shadow) {
        if (shadow.owner != thread.number || !Agent.summarising) {
            return false;
        }
        return site.credit <= 0 || site.credit-- <= 0;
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

    /** Notes an access to an object as a whole. */
    @ForceInline
    public static void remember(ThreadState thread, Site site, int visit, int card, int index, boolean writes) {
        fill(thread, site, visit, card, Card.WHOLE, writes);
        Card.setIndex(card, writes, index);
    }

    @ForceInline
    private static void rememberElement(ThreadState thread, Site site, int visit, int card, int index, boolean writes) {
        remember(thread, site, visit, card, index, writes);
        long cell = ElementCells.cellOf(card, index, writes);
        if (cell != 0) {
            Card.fill(cell, stepOf(site, visit), thread.progress);
        }
    }

    @ForceInline
    private static long stepOf(Site site, int visit) {
        return (long) site.id << 32 | visit & 0xffff_ffffL;
    }

    @ForceInline
    private static boolean isHot(Site site) {
        return site.credit <= 0 && Agent.summarising;
    }

    @ForceInline
    private static boolean isHotAndOwn(ThreadState thread, Site site, int card) {
        return Card.owner(card) == thread.quickNumber && site.credit <= 0;
    }

    @ForceInline
    private static void fill(ThreadState thread, Site site, int visit, int card, int cells, boolean writes) {
        Card.fill(Card.cellOf(card, cells, writes), stepOf(site, visit), ++thread.progress);
    }

    /** Counts so many accesses, and gives the thread's progress. The count must not carry into the high half. */
    @ForceInline
    static long leaveOut(ThreadState thread, long accesses) {
        thread.progress = thread.progress + (accesses & Integer.MAX_VALUE) & ~(1L << 31);
        return thread.progress;
    }
}
