//! A thread's latest reads of variables that were constant, where those were written after all.
//!
//! They lie in many stretches. Of those that one writing instruction overtakes in one stretch, the latest is the least
//! ordered with it, and stands for the others.

use racewit_protocol::entry::BLOCK_BITS;
use rustc_hash::FxHashMap;

use super::choice::Chosen;
use super::entry::Entry;
use super::logged::Logged;
use super::{Block, Piece, bits, notes};
use crate::recorded::Record;
use crate::recorded::objects::Objects;

/// The entries on objects that have been overtaken, each with its thread.
pub(super) struct Rereads<'a>(Vec<(u32, Entry<'a>)>);

/// The variables of a block that an instruction of a thread, with certain locks, first wrote in one stretch.
struct FirstWrites {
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
            piece.visit(|entry| entries.extend(overtaken.contains(&entry.object).then_some((piece.thread, *entry))))?;
        }
        Ok(Self(entries))
    }

    pub fn objects(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|(_, entry)| entry.object)
    }

    /// Adds a variable for each conflict with the writes of other threads' `stretches`, or with logged ones.
    pub fn choose(&self, stretches: &[Piece<'_>], logged: &Logged, chosen: &mut Chosen) -> postcard::Result<()> {
        let (folded, mut latest) = (self.first_writes(stretches)?, FxHashMap::<_, (_, Block, u64)>::default());
        for &(thread, entry) in &self.0 {
            entry.visit_blocks(|number, read| {
                let block = (entry.object, number);
                let folded = folded.get(&block).into_iter().flatten().filter(|it| it.thread != thread);
                let logged = logged.groups_of_others(block, thread).filter(|group| group.writes);
                let writers = (folded.map(|it| (it.place, Some(it.stretch), it.variables)))
                    .chain(logged.map(|group| (group.place, group.stretch, group.variables)));
                for (place, stretch, written) in writers {
                    let Some((progress, variable)) = entry.progress_of(number, read & written).max() else { continue };
                    let conflict = (thread, entry.place, entry.locks(), entry.name, place, stretch);
                    if stretch.is_none() {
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
        for (thread, entry) in &self.0 {
            entry.visit_blocks(|number, read| {
                for bit in bits(chosen.get(&(entry.object, number)).map_or(0, |chosen| chosen & read)) {
                    let slot = number << BLOCK_BITS | i64::from(bit);
                    notes::add_notes(notes::note_of(*thread, entry, slot), &entry.accesses(slot), notes);
                }
            });
        }
    }

    fn first_writes(&self, stretches: &[Piece<'_>]) -> postcard::Result<FxHashMap<Block, Vec<FirstWrites>>> {
        let mut writes = FxHashMap::<Block, Vec<FirstWrites>>::default();
        for (_, entry) in &self.0 {
            entry.visit_blocks(|number, _| _ = writes.insert((entry.object, number), Vec::new()));
        }
        for &piece @ Piece { thread, stretch, .. } in stretches.iter().filter(|_| !self.0.is_empty()) {
            piece.visit(|entry| {
                entry.visit_blocks(|number, written| {
                    let Some(known) = writes.get_mut(&(entry.object, number)).filter(|_| entry.writes()) else {
                        return;
                    };
                    let (place, locks) = (entry.place, stretch.locks);
                    let own = known.iter().filter(|it| (it.thread, it.place, it.locks) == (thread, place, locks));
                    let variables = own.fold(written, |new, it| new & !it.variables);
                    let first = FirstWrites { thread, place, locks, stretch: stretch.began, variables };
                    known.extend((variables != 0).then_some(first));
                });
            })?;
        }
        Ok(writes)
    }
}
