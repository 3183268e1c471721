//! Chooses the variables whose accesses are unfolded.

use racewit_protocol::entry::BLOCK_BITS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::logged::Logged;
use super::{Block, Piece, bits};

/// Once a block has had more uses than this, a write stands for those that it follows.
const MAX_USES: usize = 256;

/// By block: a bit for each variable.
pub(super) type Chosen = FxHashMap<Block, u64>;

#[derive(Default)]
struct History {
    chosen: u64,
    reads: Vec<Use>,
    writes: Vec<Use>,
}

/// The variables that a thread last accessed in one stretch, at some place and with some locks.
#[derive(Clone, Copy)]
struct Use {
    thread: u32,
    place: u32,
    locks: u64,
    stretch: u64,
    variables: u64,
}

#[derive(Default)]
struct Choice {
    histories: FxHashMap<Block, History>,
    /// The conflicts of the stretch in hand that have a variable: the place and the name, and the other's place and
    /// stretch.
    settled: FxHashSet<(u32, u32, (u32, u64))>,
    /// The objects that threads have taken over from their first owners.
    taken_over: FxHashSet<(u64, u32)>,
}

/// A variable for each conflict of a footprint's instruction with another thread's.
pub(super) fn choose(pieces: &[Piece<'_>], logged: &Logged) -> postcard::Result<Chosen> {
    let mut choice = Choice::default();
    for stretch in pieces.chunk_by(|one, next| one.stretch.began == next.stretch.began) {
        choice.settled = FxHashSet::default();
        for piece in stretch {
            piece.visit(|entry| entry.visit_blocks(|block, mask| choice.add(piece, entry, block, mask, logged)))?;
        }
    }
    let chosen = choice.histories.into_iter().map(|(block, history)| (block, history.chosen));
    Ok(chosen.filter(|&(_, variables)| variables != 0).collect())
}

impl Choice {
    fn add(&mut self, piece: &Piece<'_>, entry: &Entry<'_>, number: i64, variables: u64, logged: &Logged) {
        let (&Piece { thread, stretch, .. }, block, writes) = (piece, (entry.object, number), entry.writes());
        let history = self.histories.entry(block).or_default();
        let earliest = |among: u64| {
            let first = |variable: u32| entry.accesses(number << BLOCK_BITS | i64::from(variable)).first;
            let earliest = bits(among).min_by_key(|&variable| first(variable).progress());
            earliest.map_or(0, |variable| 1 << variable)
        };
        // A conflict that has no name needs a variable in each block.
        let mut settle = |chosen: &mut u64, common: u64, other: Option<(u32, u64)>| {
            if common != 0
                && other.is_none_or(|other| self.settled.insert((entry.place, entry.name, other)))
                && common & *chosen == 0
            {
                *chosen |= earliest(common);
            }
        };
        for group in logged.groups_of_others(block, thread).filter(|group| writes || group.writes) {
            let name = group.stretch.map(|stretch| (group.place, stretch));
            settle(&mut history.chosen, group.variables & variables, name);
        }
        for other in history.writes.iter().chain(history.reads.iter().filter(|_| writes)) {
            let common = if other.thread == thread { 0 } else { other.variables & variables };
            settle(&mut history.chosen, common, Some((other.place, other.stretch)));
        }
        if variables & history.chosen == 0
            && logged.first_owners.get(&entry.object).is_some_and(|&owner| owner != thread)
            && self.taken_over.insert((entry.object, thread))
        {
            history.chosen |= earliest(variables);
        }
        history
            .add(Use { thread, place: entry.place, locks: stretch.locks, stretch: stretch.began, variables }, writes);
    }
}

impl History {
    fn add(&mut self, new: Use, writes: bool) {
        if writes && self.reads.len() + self.writes.len() > MAX_USES {
            [&mut self.reads, &mut self.writes].into_iter().for_each(|uses| supersede(uses, new, |_| true));
        }
        let uses = if writes { &mut self.writes } else { &mut self.reads };
        supersede(uses, new, |old| (old.thread, old.place, old.locks) == (new.thread, new.place, new.locks));
        uses.push(new);
    }
}

fn supersede(uses: &mut Vec<Use>, new: Use, applies: impl Fn(&Use) -> bool) {
    uses.retain_mut(|old| {
        old.variables &= if applies(old) { !new.variables } else { u64::MAX };
        old.variables != 0
    });
}
