//! A record as the Java hooks lay it out in their thread's buffer.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Record, RecordKind};

/// The numbers of its words. The head is the name above the flags and the kind. The step is the place above the visit.
pub(super) const HEAD: usize = 0;
pub(super) const STEP: usize = 1;
pub(super) const STAMP: usize = 2;
pub(super) const OBJECT: usize = 3;
pub(super) const SLOT: usize = 4;
pub(super) const VALUE: usize = 5;
pub(super) const OLD: usize = 6;
pub(super) const WORDS: usize = 7;

/// One record of a buffer, whose thread may be writing later ones.
pub type Row = [AtomicU64; WORDS];
pub(super) type Words = [u64; WORDS];

#[inline(always)]
pub(super) fn word(row: &Row, number: usize) -> u64 {
    row[number].load(Ordering::Relaxed)
}

pub(super) fn words(row: &Row) -> Words {
    std::array::from_fn(|number| word(row, number))
}

impl Record {
    #[inline]
    pub(super) fn from_words([head, step, stamp, object, slot, value, old]: Words) -> Self {
        Self {
            kind: RecordKind::ALL.get(usize::from(head as u8)).copied().unwrap_or_default(),
            flags: (head >> 8) as u8,
            name: (head >> 32) as u32,
            place: (step >> 32) as u32,
            visit: step as u32,
            stamp,
            object,
            slot: slot as i64,
            value: value as i64,
            old: old as i64,
        }
    }

    pub(super) fn to_row(self) -> Row {
        let head = u64::from(self.name) << 32 | u64::from(self.flags) << 8 | self.kind as u64;
        let step = u64::from(self.place) << 32 | u64::from(self.visit);
        [head, step, self.stamp, self.object, self.slot as u64, self.value as u64, self.old as u64].map(AtomicU64::new)
    }
}
