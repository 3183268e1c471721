//! A thread's latest reads of variables that were constant, where those were written after all.
//!
//! They lie in many stretches. Of those that one writing instruction overtakes in one stretch, the latest is the least
//! ordered with it, and stands for the others.

use std::cmp::Reverse;

use racewit_protocol::entry::BLOCK_BITS;
use rustc_hash::FxHashMap;

use super::choice::Chosen;
use super::entry::Entry;
use super::logged::Logged;
use super::{Block, Piece, bits, notes};
use crate::recorded::Record;
use crate::recorded::objects::Objects;

/// The entries on objects that have been overtaken, each with its piece. The latest come first.
pub(super) struct Rereads<'a>(Vec<(Piece<'a>, Entry<'a>)>);

/// The variables of a block that an instruction of a thread, with certain locks, writes next in one stretch.
struct NextWrites {
    thread: u32,
    place: u32,
    locks: u64,
    stretch: u64,
    variables: u64,
}

impl<'a> Rereads<'a> {
    pub fn new(pieces: &[Piece<'a>], overtaken: &Objects) -> postcard::Result<Self> {
        let mut entries = Vec::new();
        for piece in pieces {
            piece.visit(|entry| entries.extend(overtaken.contains(&entry.object).then_some((*piece, *entry))))?;
        }
        entries.sort_by_key(|(piece, _)| Reverse(piece.stretch.ended));
        Ok(Self(entries))
    }

    pub fn objects(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|(_, entry)| entry.object)
    }

    /// Adds a variable for each conflict with the writes of other threads' `stretches`, or with logged ones.
    pub fn choose(&self, stretches: &[Piece<'_>], logged: &Logged, chosen: &mut Chosen) -> postcard::Result<()> {
        let (mut next, mut latest) = (FxHashMap::default(), FxHashMap::<_, (_, Block, u64)>::default());
        for (_, entry) in &self.0 {
            entry.visit_blocks(|number, _| _ = next.insert((entry.object, number), Vec::new()));
        }
        let mut stretches = stretches.to_vec();
        stretches.sort_by_key(|piece| piece.stretch.ended);
        for &(Piece { thread, stretch, .. }, entry) in &self.0 {
            while let Some(later) = stretches.pop_if(|piece| piece.stretch.ended >= stretch.ended) {
                add_earlier_writes(&later, &mut next)?;
            }
            entry.visit_blocks(|number, read| {
                let block = (entry.object, number);
                let folded = next.get(&block).into_iter().flatten().filter(|it| it.thread != thread);
                let logged = logged.groups_of_others(block, thread).filter(|group| group.writes);
                let writers = (folded.map(|it| (it.place, Some(it.stretch), it.variables)))
                    .chain(logged.map(|group| (group.place, group.stretch, group.variables)));
                for (place, writing, written) in writers {
                    let Some((progress, variable)) = entry.progress_of(number, read & written).max() else { continue };
                    let conflict = (stretch.ended, thread, entry.place, entry.locks(), entry.name, place, writing);
                    if writing.is_none() {
                        *chosen.entry(block).or_default() |= variable;
                    } else if latest.get(&conflict).is_none_or(|&(known, ..)| known < progress) {
                        latest.insert(conflict, (progress, block, variable));
                    }
                }
            });
        }
        latest.into_values().for_each(|(_, block, variable)| *chosen.entry(block).or_default() |= variable);
        Ok(())
    }

    pub fn add_notes(&self, chosen: &Chosen, notes: &mut Vec<Record>) {
        for (piece, entry) in &self.0 {
            entry.visit_blocks(|number, read| {
                for bit in bits(chosen.get(&(entry.object, number)).map_or(0, |chosen| chosen & read)) {
                    let slot = number << BLOCK_BITS | i64::from(bit);
                    notes::add_notes(notes::note_of(piece.thread, entry, slot), &entry.accesses(slot), notes);
                }
            });
        }
    }
}

/// Takes a piece that is earlier than those so far. Only the blocks that are there already matter.
fn add_earlier_writes(piece: &Piece<'_>, next: &mut FxHashMap<Block, Vec<NextWrites>>) -> postcard::Result<()> {
    let &Piece { thread, stretch, .. } = piece;
    piece.visit(|entry| {
        entry.visit_blocks(|number, variables| {
            let Some(known) = next.get_mut(&(entry.object, number)).filter(|_| entry.writes()) else { return };
            let (place, locks) = (entry.place, stretch.locks);
            known.retain_mut(|later| {
                let is_alike = (later.thread, later.place, later.locks) == (thread, place, locks);
                later.variables &= if is_alike { !variables } else { u64::MAX };
                later.variables != 0
            });
            known.push(NextWrites { thread, place, locks, stretch: stretch.began, variables });
        });
    })
}
