//! Guesses a thread's next record from its earlier ones. The writer and the reader make the same guesses.
//!
//! A record's *source* is its place, kind, flags and name. It is taken to be the one that followed the last record's
//! source before. Each other word is taken to be as far from a like word as it was in that source's last record.

use super::RecordKind;
use super::row::{OBJECT, OLD, SLOT, STAMP, STEP, VALUE, WORDS, Words};

const SOURCES: usize = 128;

/// What is remembered within one chunk.
pub(super) struct Predictor {
    sources: [Source; SOURCES],
    /// By a source's index: that of the one that came after it. Any byte is in bounds, even a damaged file's.
    successors: [u8; 256],
    /// Of the last record.
    index: u8,
    stamp: u64,
    object: u64,
    value: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Source {
    /// Of its last record.
    head: u64,
    step: u64,
    slot: u64,
    value: u64,
    /// For each word after the head: how far it was from its like.
    distances: [u64; WORDS - STEP],
}

impl Default for Predictor {
    fn default() -> Self {
        Self { sources: [Source::default(); SOURCES], successors: [0; 256], index: 0, stamp: 0, object: 0, value: 0 }
    }
}

impl Predictor {
    /// The index of the next record's source, if all goes as before.
    #[inline(always)]
    pub fn expected(&self) -> u8 {
        self.successors[usize::from(self.index)]
    }

    /// Begins a record, whose source is at this index or is to be put there.
    #[inline(always)]
    pub fn turn_to(&mut self, index: u8) -> &mut Source {
        (self.successors[usize::from(self.index)], self.index) = (index, index);
        &mut self.sources[usize::from(index) % SOURCES]
    }

    /// Gives that record. `error` takes a word's number and a guess at the word, and gives what is to be added.
    #[inline(always)]
    pub fn guess(&mut self, mut error: impl FnMut(usize, u64) -> u64) -> Words {
        let Source { head, step, slot, value, distances } = &mut self.sources[usize::from(self.index) % SOURCES];
        // A macro, so that each use is sure to be inlined.
        macro_rules! near {
            ($like:expr, $word:ident) => {{
                let (like, distance): (u64, _) = ($like, &mut distances[$word - STEP]);
                if let error @ 1.. = error($word, like.wrapping_add(*distance)) {
                    *distance = distance.wrapping_add(error);
                }
                like.wrapping_add(*distance)
            }};
        }
        *step = near!(*step, STEP);
        self.stamp = near!(self.stamp, STAMP);
        self.object = near!(self.object, OBJECT);
        *slot = near!(*slot, SLOT);
        // A write mostly replaces what was just read, with something near it.
        let changes = *head as u8 == RecordKind::Write as u8 || *head as u8 == RecordKind::Update as u8;
        let old = near!(if changes { self.value } else { 0 }, OLD);
        *value = near!(if changes { old } else { *value }, VALUE);
        self.value = *value;
        [*head, *step, self.stamp, self.object, *slot, *value, old]
    }
}

impl Source {
    /// It expects the record with this head and step, and then one for each visit.
    pub fn new(head: u64, step: u64) -> Self {
        Self { head, step: step.wrapping_sub(1), distances: [1, 0, 0, 0, 0, 0], ..Self::default() }
    }

    /// Where the writer keeps the source of such a record. A call logs several kinds at one place.
    #[inline(always)]
    pub fn index(head: u64, step: u64) -> u8 {
        ((step >> 32) as u8).wrapping_add((head as u8).wrapping_mul(37))
    }

    /// Whether it is that of the record with this head and step.
    #[inline(always)]
    pub fn is_of(&self, head: u64, step: u64) -> bool {
        self.head == head && (self.step ^ step) >> 32 == 0
    }
}
