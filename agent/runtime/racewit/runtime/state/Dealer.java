package racewit.runtime.state;

import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.vm.Memory;
import racewit.runtime.vm.Traits;

/**
 * Gives objects their {@link Card}s, and larger ones as they need them. Each method gives a card that has room for the
 * access; or 0 if the object is another thread's, is shared, or can get none.
 */
public final class Dealer {
    private Dealer() {
    }

    /** For an object that has the agent's fields, and no shadow so far. */
    public static int forField(ThreadState thread, Site site, Object object) {
        int card = -Memory.UNSAFE.getInt(object, site.markOffset);
        if (card < 0 || card > 0 && Card.owner(card) != thread.number) {
            return 0;
        }
        if (card > 0 && Card.cellsFor(thread, card, site.field) != 0) {
            return card;
        }
        Object held = Memory.UNSAFE.getReference(object, site.home);
        if (held instanceof Shadow || !ClassInfo.of(object.getClass()).usesMark) {
            return 0;
        }
        int fresh = card == 0 && site.is(Traits.CONSTRUCTS) ? Card.ofNew(thread)
                : Card.enlarged(thread, card, site.field.declaring.cardBytes(false));
        return replace(thread, object, site.home, held, card, fresh);
    }

    public static int forField(ThreadState thread, Field field, Shadow shadow) {
        int card = shadow.card;
        if (shadow.owner != thread.number) {
            return 0;
        }
        return card != 0 && Card.cellsFor(thread, card, field) != 0 ? card
                : enlarge(thread, shadow, field.declaring.cardBytes(field.isStatic));
    }

    /** For an array or a JDK object, with so many bytes. */
    public static int forWhole(ThreadState thread, Site site, StandIn standIn, int bytes) {
        Object held = standIn.held;
        int card = -standIn.mark;
        if (card > 0 && Card.owner(card) == thread.number && Card.size(card) >= bytes) {
            return card;
        }
        if (held instanceof Shadow shadow) {
            return forWhole(thread, site, shadow, bytes);
        }
        if (card < 0 || card > 0 && Card.owner(card) != thread.number) {
            return 0;
        }
        int fresh = replace(thread, standIn, StandIn.HELD, held, card, Card.enlarged(thread, card, bytes));
        return card == 0 ? withCells(site, standIn, fresh) : fresh;
    }

    /** Likewise. */
    public static int forWhole(ThreadState thread, Site site, Shadow shadow, int bytes) {
        int card = shadow.card;
        if (shadow.owner != thread.number || Card.size(card) >= bytes) {
            return shadow.owner == thread.number ? card : 0;
        }
        int fresh = enlarge(thread, shadow, bytes);
        return card == 0 && shadow.marked instanceof StandIn standIn ? withCells(site, standIn, fresh) : fresh;
    }

    private static int withCells(Site site, StandIn standIn, int card) {
        if (card != 0 && site.cellCredit > 0) {
            ElementCells.offer(site, standIn, card);
        }
        return card;
    }

    /** Another thread that comes between makes a shadow, which must then keep the card. */
    private static int replace(ThreadState thread, Object holder, long offset, Object held, int earlier, int card) {
        if (card == 0 || !Shadows.markWithCard(holder, earlier, card)) {
            return 0;
        }
        if (Memory.UNSAFE.compareAndSetReference(holder, offset, held, Cards.lastToken(thread))) {
            return card;
        }
        give(thread, Shadows.put(holder, offset, holder instanceof StandIn ? null : holder), card);
        return 0;
    }

    @DontInline
    private static int enlarge(ThreadState thread, Shadow shadow, int bytes) {
        int earlier = shadow.card;
        int card = Card.enlarged(thread, earlier, bytes);
        if (card != 0) {
            give(thread, shadow, card);
            if (shadow.marked != null) {
                Shadows.markWithCard(shadow.marked, earlier, card);
            }
        }
        return card;
    }

    private static void give(ThreadState thread, Shadow shadow, int card) {
        shadow.cardToken = Cards.lastToken(thread);
        Memory.UNSAFE.storeFence();
        shadow.card = card;
    }
}
