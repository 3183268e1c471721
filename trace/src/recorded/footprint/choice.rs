//! Chooses the variables whose accesses are unfolded.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::logged::Logged;
use super::{Block, Piece};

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
    ended: u64,
    variables: u64,
}

#[derive(Default)]
struct Choice {
    histories: FxHashMap<Block, History>,
    /// The conflicts of the stretch in hand that have a variable: the place and the name, and the other's place and
    /// stretch.
    settled: FxHashSet<(u32, u32, (u32, u64))>,
    /// By scope of a first owner: the latest of its unlogged accesses that the stretch in hand is ordered after.
    followed: FxHashMap<u64, u64>,
    /// The objects, the threads, and the unlogged accesses for which a variable has been chosen.
    taken_over: FxHashSet<(u64, u32, u64)>,
}

/// A variable for each conflict of a footprint's instruction with another thread's.
pub(super) fn choose(pieces: &[Piece<'_>], logged: &Logged) -> postcard::Result<Chosen> {
    let mut choice = Choice::default();
    for stretch in pieces.chunk_by(|one, next| one.stretch.began == next.stretch.began) {
        (choice.settled, choice.followed) = Default::default();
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
        let earliest = |among: u64| entry.progress_of(number, among).min().map_or(0, |(_, variable)| variable);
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
        let new = Use {
            thread,
            place: entry.place,
            locks: stretch.locks,
            stretch: stretch.began,
            ended: stretch.ended,
            variables,
        };
        let alike = if writes { &history.writes } else { &history.reads };
        let others = history.writes.iter().chain(history.reads.iter().filter(|_| writes));
        for other in others.filter(|other| other.thread != thread && other.variables & variables != 0) {
            // An earlier stretch that has had the same conflict stands for this one.
            let earlier = alike.iter().filter(|it| it.is_like(&new) && it.stretch > other.ended);
            let common = earlier.fold(other.variables & variables, |common, it| common & !it.variables);
            settle(&mut history.chosen, common, Some((other.place, other.stretch)));
        }
        if let Some(left_out) = logged.left_out.get(&entry.object).filter(|it| it.thread != thread) {
            let followed = self.followed.entry(left_out.scope).or_default();
            let last = left_out.last_before(entry.start);
            if last > *followed && self.taken_over.insert((entry.object, thread, last)) {
                *followed = last;
                history.chosen |= earliest(variables);
            }
        }
        history.add(new, writes);
    }
}

impl Use {
    fn is_like(&self, other: &Self) -> bool {
        (self.thread, self.place, self.locks) == (other.thread, other.place, other.locks)
    }
}

impl History {
    fn add(&mut self, new: Use, writes: bool) {
        if writes && self.reads.len() + self.writes.len() > MAX_USES {
            [&mut self.reads, &mut self.writes].into_iter().for_each(|uses| supersede(uses, new, |_| true));
        }
        let uses = if writes { &mut self.writes } else { &mut self.reads };
        supersede(uses, new, |old| old.is_like(&new));
        uses.push(new);
    }
}

fn supersede(uses: &mut Vec<Use>, new: Use, applies: impl Fn(&Use) -> bool) {
    uses.retain_mut(|old| {
        old.variables &= if applies(old) { !new.variables } else { u64::MAX };
        old.variables != 0
    });
}
