//! Footprints: what hot code did to shared objects between two synchronisations of its thread.
//!
//! A footprint has the first access of each instruction to each variable. All accesses of one stretch are ordered alike
//! with those of another, so one variable can stand for all on which two instructions of two stretches conflict. Only
//! the accesses to such variables are unfolded, as notes that lowering takes like any others.

mod choice;
mod entry;
mod logged;
mod notes;
mod rereads;

use std::sync::atomic::AtomicU64;

use serde::{Deserialize, Serialize};

use super::RecordingError;
use super::file::TraceFile;
use super::objects::Objects;
use entry::Entry;

/// A footprint is stored in pieces of about so many bytes.
const PIECE_BYTES: usize = 1 << 18;
/// A variable's step takes at most 16 bytes.
const MAX_ENTRY_BYTES: usize = 1280;

/// An object, and the number of a block of its slots.
type Block = (u64, i64);

/// What a thread does between two synchronisations, or a part of that.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stretch {
    /// A stamp from before its first access, which no other stretch has. It is 0 for [`rereads`].
    began: u64,
    /// One from after its last.
    ended: u64,
    /// Stands for the locks that the thread holds.
    locks: u64,
}

#[derive(Clone, Copy)]
struct Piece<'a> {
    thread: u32,
    stretch: Stretch,
    entries: &'a [u8],
}

impl Stretch {
    /// Takes its two stamps, and what stands for its locks.
    pub fn new(began: u64, ended: u64, locks: u64) -> Self {
        Self { began, ended, locks }
    }

    /// Packs the entries of its footprint, as the hooks lay them out.
    pub fn pack(self, mut words: &[AtomicU64]) -> impl Iterator<Item = Vec<u8>> {
        let mut scratch = Vec::new();
        std::iter::from_fn(move || {
            let (mut entries, mut packed) = (Vec::new(), [0; MAX_ENTRY_BYTES]);
            while entries.len() < PIECE_BYTES
                && let Some(entry) = Entry::from_words(&mut words, &mut scratch)
            {
                if !entry.is_empty() {
                    entries.extend_from_slice(postcard::to_slice(&entry, &mut packed).ok()?);
                }
            }
            let mut piece = postcard::to_stdvec(&(self, entries.len())).ok().filter(|_| !entries.is_empty())?;
            piece.append(&mut entries);
            Some(piece)
        })
    }
}

impl<'a> Piece<'a> {
    fn visit(&self, mut visitor: impl FnMut(&Entry<'a>)) -> postcard::Result<()> {
        let mut rest = self.entries;
        while !rest.is_empty() {
            let entry;
            (entry, rest) = postcard::take_from_bytes(rest)?;
            visitor(&entry);
        }
        Ok(())
    }
}

/// Turns the file's footprints into notes.
pub(super) fn unfold(mut file: TraceFile) -> Result<TraceFile, RecordingError> {
    let (packed, mut pieces) = (std::mem::take(&mut file.footprints), Vec::new());
    for (thread, bytes) in &packed {
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            let (stretch, entries);
            ((stretch, entries), rest) = postcard::take_from_bytes(rest)?;
            pieces.push(Piece { thread: *thread, stretch, entries });
        }
    }
    pieces.sort_by_key(|piece| piece.stretch.began);
    let (rereads, stretches) = pieces.split_at(pieces.partition_point(|piece| piece.stretch.began == 0));
    let rereads = rereads::Rereads::new(rereads, &file.overtaken)?;
    if stretches.is_empty() && rereads.objects().next().is_none() {
        return Ok(file);
    }
    let mut objects = Objects::default();
    rereads.objects().for_each(|object| objects.insert(object));
    stretches.iter().try_for_each(|piece| piece.visit(|entry| objects.insert(entry.object)))?;
    let logged = logged::Logged::read(&file, &objects)?;
    let mut chosen = choice::choose(stretches, &logged)?;
    rereads.choose(stretches, &logged, &mut chosen)?;
    let mut notes = notes::of(stretches, &chosen, &logged)?;
    rereads.add_notes(&chosen, &mut notes);
    notes.into_iter().for_each(|note| file.add_folded(note));
    Ok(file)
}

/// The numbers of the bits that are set.
fn bits(mask: u64) -> impl Iterator<Item = u32> {
    let without_lowest = |rest: &u64| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(mask).filter(|&mask| mask != 0), without_lowest).map(u64::trailing_zeros)
}
