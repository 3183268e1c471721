//! Makes notes of the footprints' accesses to the chosen variables.
//!
//! While a variable stays with one thread, only the first and the last two stretches at each place matter. A stretch
//! of another thread that has not been met yet may have begun before the very last one's access.

use racewit_protocol::entry::BLOCK_BITS;
use racewit_protocol::note::{ACCESSES_SHIFT, THREAD_SHIFT};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choice::Chosen;
use super::entry::{Accesses, Entry, Step};
use super::logged::Logged;
use super::{Piece, bits};
use crate::recorded::{Record, RecordKind, flag};

/// The time for which one thread has had a variable to itself.
#[derive(Default)]
struct Turn {
    thread: u32,
    /// When its latest stretch began, and by when all stretches so far have ended.
    latest: u64,
    ended: u64,
    /// By when those of other threads have.
    others_ended: u64,
    lanes: SmallVec<[Lane; 1]>,
}

/// A thread's accesses to a variable at one place, with the same locks.
struct Lane {
    /// A note, all but its step.
    note: Record,
    locks: u64,
    /// The latest, which have no notes yet.
    held: SmallVec<[Accesses; 2]>,
}

pub(super) fn of(pieces: &[Piece<'_>], chosen: &Chosen, logged: &Logged) -> postcard::Result<Vec<Record>> {
    let (mut turns, mut notes) = (FxHashMap::<(u64, i64), Turn>::default(), Vec::new());
    for piece in pieces {
        piece.visit(|entry| {
            entry.visit_blocks(|number, variables| {
                let block = (entry.object, number);
                for variable in bits(chosen.get(&block).map_or(0, |chosen| chosen & variables)) {
                    let slot = number << BLOCK_BITS | i64::from(variable);
                    let is_by_part = entry.is_query() && logged.replaced.contains(&entry.object);
                    let turn = turns.entry((entry.object, if is_by_part { entry.start } else { slot })).or_default();
                    let is_interrupted = !turn.lanes.is_empty()
                        && (logged.spells_of_others(block, piece.thread))
                            .any(|spell| spell.began <= piece.stretch.ended && spell.ended >= turn.latest);
                    turn.go_on(piece, is_interrupted, &mut notes);
                    turn.add(piece, entry, slot, &mut notes);
                }
            })
        })?;
    }
    turns.values_mut().for_each(|turn| turn.end(&mut notes));
    Ok(notes)
}

impl Turn {
    /// Begins another turn, if another thread may have come between.
    fn go_on(&mut self, &Piece { thread, stretch, .. }: &Piece<'_>, is_interrupted: bool, notes: &mut Vec<Record>) {
        if thread != self.thread {
            self.others_ended = self.ended;
        }
        if thread != self.thread || is_interrupted || self.others_ended >= self.latest {
            self.end(notes);
        }
        (self.thread, self.latest, self.ended) = (thread, stretch.began, self.ended.max(stretch.ended));
    }

    fn add(&mut self, piece: &Piece<'_>, entry: &Entry<'_>, slot: i64, notes: &mut Vec<Record>) {
        let (kind, part) = match (entry.is_query(), entry.writes()) {
            (true, _) => (RecordKind::FoldedQuery, entry.start),
            (_, true) => (RecordKind::FoldedWrite, slot),
            _ => (RecordKind::FoldedRead, slot),
        };
        let (accesses, locks) = (entry.accesses(slot), piece.stretch.locks);
        let is_own = |lane: &&mut Lane| (lane.note.place, lane.note.kind, lane.locks) == (entry.place, kind, locks);
        match self.lanes.iter_mut().find(is_own) {
            Some(Lane { held, .. }) => {
                held.drain(..held.len().saturating_sub(1));
                held.push(accesses);
            }
            None => {
                let &Entry { object, place, name, flags, .. } = entry;
                let old = i64::from(piece.thread) << THREAD_SHIFT;
                let note = Record { kind, flags, place, object, name, slot: part, old, ..Record::default() };
                add_notes(note, &accesses, notes);
                self.lanes.push(Lane { note, locks, held: SmallVec::new() });
            }
        }
    }

    fn end(&mut self, notes: &mut Vec<Record>) {
        for Lane { note, held, .. } in self.lanes.drain(..) {
            held.iter().for_each(|accesses| add_notes(note, accesses, notes));
        }
    }
}

/// A read that may not be the variable's is left out. Such a write gives the variable its value, and never races.
fn add_notes(note: Record, accesses: &Accesses, notes: &mut Vec<Record>) {
    let at = |step: Step| Record {
        visit: step.visit,
        stamp: step.position.into(),
        old: note.old | i64::from(step.accesses) << ACCESSES_SHIFT,
        ..note
    };
    notes.push(at(accesses.first));
    match accesses.last {
        Some((last, true)) => notes.push(at(last)),
        Some((last, false)) if note.kind == RecordKind::FoldedWrite => {
            notes.push(Record { flags: note.flags | flag::SILENT, ..at(last) });
        }
        _ => {}
    }
}
