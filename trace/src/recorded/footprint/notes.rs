//! Makes notes of the footprints' accesses to the chosen variables.
//!
//! While no other thread conflicts with a thread's accesses to a variable, only the first and the last two stretches at
//! each place matter. A stretch of another thread that has not been met yet may have begun before the last one's access.

use racewit_protocol::entry::BLOCK_BITS;
use racewit_protocol::note::{ACCESSES_SHIFT, THREAD_SHIFT};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choice::Chosen;
use super::entry::{Accesses, Entry, Last, Step};
use super::logged::Logged;
use super::{Piece, bits};
use crate::recorded::{Record, RecordKind, flag};

/// A variable's lanes are all ended if it has more.
const MAX_LANES: usize = 128;

#[derive(Default)]
struct Variable {
    lanes: SmallVec<[Lane; 1]>,
    /// The stretches with an access to it that may not have ended yet: the thread, whether it writes, and the end.
    open: SmallVec<[(u32, bool, u64); 1]>,
}

/// A thread's accesses to a variable at one place and with the same locks, with no conflict between them.
struct Lane {
    thread: u32,
    /// A note, all but its step.
    note: Record,
    locks: u64,
    /// When its latest stretch began.
    latest: u64,
    /// The latest accesses, which have no notes yet.
    held: SmallVec<[Accesses; 2]>,
}

pub(super) fn of(pieces: &[Piece<'_>], chosen: &Chosen, logged: &Logged) -> postcard::Result<Vec<Record>> {
    let (mut variables, mut notes) = (FxHashMap::<(u64, i64), Variable>::default(), Vec::new());
    for piece in pieces {
        piece.visit(|entry| {
            entry.visit_blocks(|number, accessed| {
                let block = (entry.object, number);
                for bit in bits(chosen.get(&block).map_or(0, |chosen| chosen & accessed)) {
                    let slot = number << BLOCK_BITS | i64::from(bit);
                    let is_by_part = entry.is_query() && logged.replaced.contains(&entry.object);
                    let key = (entry.object, if is_by_part { entry.start } else { slot });
                    let has_logged_conflict = |since: u64| {
                        let mut spells = logged.spells_of_others(block, piece.thread);
                        spells.any(|it| {
                            (it.writes || entry.writes()) && it.began <= piece.stretch.ended && it.ended >= since
                        })
                    };
                    variables.entry(key).or_default().add(piece, entry, slot, has_logged_conflict, &mut notes);
                }
            })
        })?;
    }
    variables.values_mut().for_each(|variable| variable.end_lanes(|_| true, &mut notes));
    Ok(notes)
}

impl Variable {
    fn add(
        &mut self,
        piece: &Piece<'_>,
        entry: &Entry<'_>,
        slot: i64,
        has_logged_conflict: impl Fn(u64) -> bool,
        notes: &mut Vec<Record>,
    ) {
        let (&Piece { thread, stretch, .. }, writes) = (piece, entry.writes());
        let (note, accesses) = (note_of(thread, entry, slot), entry.accesses(slot));
        let is_own = |lane: &Lane| {
            (lane.thread, lane.note.place, lane.note.kind, lane.locks) == (thread, note.place, note.kind, stretch.locks)
        };
        let is_crowded = self.lanes.len() >= MAX_LANES;
        let conflicts = |lane: &Lane| lane.thread != thread && (writes || lane.note.kind == RecordKind::FoldedWrite);
        self.end_lanes(|lane| is_crowded || conflicts(lane) || is_own(lane) && has_logged_conflict(lane.latest), notes);
        match self.lanes.iter_mut().find(|lane| is_own(lane)) {
            Some(Lane { held, latest, .. }) => {
                held.drain(..held.len().saturating_sub(1));
                held.push(accesses);
                *latest = stretch.began;
            }
            None => {
                add_notes(note, &accesses, notes);
                self.lanes.push(Lane {
                    thread,
                    note,
                    locks: stretch.locks,
                    latest: stretch.began,
                    held: SmallVec::new(),
                });
            }
        }
        self.open.retain(|&mut (other, wrote, ended)| ended >= stretch.began && (other, wrote) != (thread, writes));
        if self.open.iter().any(|&(other, wrote, _)| other != thread && (wrote || writes)) {
            self.end_lanes(is_own, notes);
        }
        self.open.push((thread, writes, stretch.ended));
    }

    fn end_lanes(&mut self, ends: impl Fn(&Lane) -> bool, notes: &mut Vec<Record>) {
        for lane in self.lanes.iter().filter(|lane| ends(lane)) {
            lane.held.iter().for_each(|accesses| add_notes(lane.note, accesses, notes));
        }
        self.lanes.retain(|lane| !ends(lane));
    }
}

pub(super) fn note_of(thread: u32, entry: &Entry<'_>, slot: i64) -> Record {
    let (kind, slot) = match (entry.is_query(), entry.writes()) {
        (true, _) => (RecordKind::FoldedQuery, entry.start),
        (_, true) => (RecordKind::FoldedWrite, slot),
        _ => (RecordKind::FoldedRead, slot),
    };
    let &Entry { object, place, name, flags, .. } = entry;
    Record { kind, flags, place, object, name, slot, old: i64::from(thread) << THREAD_SHIFT, ..Record::default() }
}

/// A step that only bounds the last access stands for it, so that a replay keeps it in order. That one never races.
pub(super) fn add_notes(note: Record, accesses: &Accesses, notes: &mut Vec<Record>) {
    let at = |step: Step| Record {
        visit: step.visit,
        stamp: step.position.into(),
        old: note.old | i64::from(step.accesses) << ACCESSES_SHIFT,
        ..note
    };
    notes.push(at(accesses.first));
    match accesses.last {
        Last::First => {}
        Last::Known(last) => notes.push(at(last)),
        Last::By(last) => notes.push(Record { flags: note.flags | flag::SILENT, ..at(last) }),
    }
}
