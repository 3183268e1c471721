//! A record as the Java hooks lay it out in their thread's buffer.

pub(super) use racewit_protocol::row::*;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Record, RecordKind};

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
    pub(super) fn from_words(words: Words) -> Self {
        let (head, step) = (words[HEAD], words[STEP]);
        Self {
            kind: RecordKind::of(head as u8).unwrap_or_default(),
            flags: (head >> FLAGS_SHIFT) as u8,
            name: (head >> NAME_SHIFT) as u32,
            place: (step >> PLACE_SHIFT) as u32,
            visit: step as u32,
            stamp: words[STAMP],
            object: words[OBJECT],
            slot: words[SLOT] as i64,
            value: words[VALUE] as i64,
            old: words[OLD] as i64,
        }
    }

    pub(super) fn to_row(self) -> Row {
        let mut words = Words::default();
        words[HEAD] = u64::from(self.name) << NAME_SHIFT | u64::from(self.flags) << FLAGS_SHIFT | self.kind as u64;
        words[STEP] = u64::from(self.place) << PLACE_SHIFT | u64::from(self.visit);
        (words[STAMP], words[OBJECT], words[SLOT]) = (self.stamp, self.object, self.slot as u64);
        (words[VALUE], words[OLD]) = (self.value as u64, self.old as u64);
        words.map(AtomicU64::new)
    }
}
