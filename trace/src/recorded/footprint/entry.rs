//! What one instruction did in one stretch, to a block of an object's variables or to a run of them.

use std::sync::atomic::{AtomicU64, Ordering};

use racewit_protocol::entry::*;
use racewit_protocol::row::{FLAGS_SHIFT, NAME_SHIFT, PLACE_SHIFT};
use serde::{Deserialize, Serialize, Serializer};

use super::bits;
use crate::recorded::RecordKind;

/// The slot that stands for all of a JDK object.
pub(super) const CONTENTS: i64 = -1;
const BLOCK: i64 = 1 << BLOCK_BITS;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    pub object: u64,
    pub place: u32,
    pub name: u32,
    kind: u8,
    pub flags: u8,
    /// The first variable's slot, or the part of a JDK object.
    pub start: i64,
    last: Step,
    #[serde(borrow)]
    shape: Shape<'a>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Shape<'a> {
    /// `firsts` has a step for each variable that was touched, as its difference from the one before.
    Block {
        touched: u64,
        again: u64,
        last_variable: u8,
        /// Stands for the locks of rereads.
        locks: u32,
        #[serde(serialize_with = "as_bytes")]
        firsts: &'a [u8],
    },
    /// Its accesses are `pace` apart in the thread's progress, or else are all one step. It may have been run again.
    Run { count: u32, stride: i32, pace: u32, first_end: Step },
}

/// When a thread made an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Step {
    pub visit: u32,
    /// How many records it had logged, and how many accesses it had left out since.
    pub position: u32,
    pub accesses: u32,
}

/// An entry's accesses to one variable.
#[derive(Clone, Copy)]
pub(super) struct Accesses {
    pub first: Step,
    pub last: Last,
}

/// What is known of the last of them.
#[derive(Clone, Copy)]
pub(super) enum Last {
    First,
    Known(Step),
    /// It is no later than this step of its instruction.
    By(Step),
}

impl<'a> Entry<'a> {
    /// Takes the first of the entries that the hooks have laid out.
    pub fn from_words(words: &mut &[AtomicU64], firsts: &'a mut Vec<u8>) -> Option<Self> {
        let head = words.get(HEAD)?.load(Ordering::Relaxed);
        let own = words.split_off(..LAST + (1 + usize::from((head >> CELLS_SHIFT) as u16)) * CELL_WORDS)?;
        let word = |number: usize| own[number].load(Ordering::Relaxed);
        let cell = |number: usize| Step::new(word(LAST + number * CELL_WORDS), word(LAST + number * CELL_WORDS + 1));
        let (last, touched) = (cell(0), word(TOUCHED));
        let shape = match word(COUNT) as u32 {
            0 => {
                firsts.clear();
                let mut before = last;
                for step in bits(touched).map(|variable| cell(1 + variable as usize)) {
                    step.put_after(std::mem::replace(&mut before, step), firsts)?;
                }
                Shape::Block {
                    touched,
                    again: word(AGAIN),
                    last_variable: (word(LAST) >> 32) as u8,
                    locks: word(PLACE) as u32,
                    firsts,
                }
            }
            count => Shape::Run { count, stride: word(PLACE) as i32, pace: touched as u32, first_end: cell(1) },
        };
        Some(Self {
            object: word(OBJECT),
            place: (word(PLACE) << 1 >> 1 >> PLACE_SHIFT) as u32,
            name: (head >> NAME_SHIFT) as u32,
            kind: head as u8,
            flags: (head >> FLAGS_SHIFT) as u8,
            start: word(START) as i64,
            last,
            shape,
        })
    }

    pub fn writes(&self) -> bool {
        self.kind == RecordKind::Write as u8
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.shape, Shape::Block { touched: 0, .. })
    }

    pub fn locks(&self) -> u32 {
        if let Shape::Block { locks, .. } = self.shape { locks } else { 0 }
    }

    pub fn is_query(&self) -> bool {
        self.kind == RecordKind::Query as u8
    }

    /// Gives each block's number, with a bit for each of its variables that was accessed.
    #[inline]
    pub fn visit_blocks(&self, mut visitor: impl FnMut(i64, u64)) {
        match self.shape {
            _ if self.is_query() => visitor(CONTENTS >> BLOCK_BITS, bit_of(CONTENTS)),
            Shape::Block { touched, .. } => visitor(self.start >> BLOCK_BITS, touched << (self.start & (BLOCK - 1))),
            Shape::Run { count, stride, .. } => {
                let (stride, start) = (i64::from(stride), i64::from(self.start as i32));
                let end = (start + stride * i64::from(count.saturating_sub(1))).clamp(0, i32::MAX.into());
                let (mut slot, last, step) = (start.min(end), start.max(end), stride.abs().max(1));
                while slot <= last {
                    let (block, mut mask) = (slot >> BLOCK_BITS, 0);
                    let last_here = last.min(slot | (BLOCK - 1));
                    if step == 1 {
                        (mask, slot) =
                            (u64::MAX >> (BLOCK - 1 - (last_here - slot)) << (slot & (BLOCK - 1)), last_here + 1);
                    }
                    while slot <= last_here {
                        (mask, slot) = (mask | bit_of(slot), slot + step);
                    }
                    visitor(block, mask);
                }
            }
        }
    }

    /// For each of these variables of a block: the progress of its first access, and its bit.
    pub fn progress_of(&self, block: i64, among: u64) -> impl Iterator<Item = ((u32, u32), u64)> {
        let (ranks, mut firsts, others) = match self.shape {
            Shape::Block { touched, firsts, .. } if !self.is_query() && among != 0 => (touched, firsts, 0),
            _ => (0, &[][..], among),
        };
        let mut step = self.last;
        let in_a_row = bits(ranks).map(move |rank| {
            step = step.take_next(&mut firsts).unwrap_or(step);
            (step.progress(), bit_of(self.start.wrapping_add(rank.into())))
        });
        let first = move |variable: u32| self.accesses(block << BLOCK_BITS | i64::from(variable)).first;
        let one_by_one = bits(others).map(move |variable| (first(variable).progress(), 1 << variable));
        in_a_row.filter(move |(_, bit)| among & bit != 0).chain(one_by_one)
    }

    /// Takes a slot that it has accessed.
    pub fn accesses(&self, slot: i64) -> Accesses {
        let distance = if self.is_query() { 0 } else { slot.wrapping_sub(self.start) };
        match self.shape {
            Shape::Block { touched, again, last_variable, mut firsts, .. } => {
                let mut first = self.last;
                for _ in bits(touched).take_while(|&variable| i64::from(variable) <= distance) {
                    first = first.take_next(&mut firsts).unwrap_or(first);
                }
                let last = match (again & bit_of(distance) != 0, i64::from(last_variable) == distance) {
                    (false, _) => Last::First,
                    _ if first == self.last => Last::First,
                    (_, true) => Last::Known(self.last),
                    _ => Last::By(self.last),
                };
                Accesses { first, last }
            }
            Shape::Run { count, stride, pace, first_end } => {
                let trip = distance.checked_div(stride.into()).unwrap_or(0) as u32;
                let later_trips = count.wrapping_sub(1).wrapping_sub(trip);
                let back = |end: Step, trips: u32| Step {
                    visit: end.visit.wrapping_sub(trips * pace.min(1)),
                    accesses: end.accesses.saturating_sub(trips.saturating_mul(pace)),
                    ..end
                };
                let (first, last) =
                    (back(first_end, later_trips), back(self.last, later_trips * stride.unsigned_abs().min(1)));
                Accesses { first, last: if last == first { Last::First } else { Last::Known(last) } }
            }
        }
    }
}

impl Step {
    pub fn new(step: u64, progress: u64) -> Self {
        Self { visit: step as u32, position: (progress >> 32) as u32, accesses: progress as u32 }
    }

    /// Orders the steps of one thread.
    pub fn progress(self) -> (u32, u32) {
        (self.position, self.accesses)
    }

    /// Writes its difference from the step before. A small one takes a byte, and any other follows a 0.
    #[inline]
    fn put_after(self, before: Self, bytes: &mut Vec<u8>) -> Option<()> {
        let pairs = [(self.visit, before.visit), (self.position, before.position), (self.accesses, before.accesses)];
        match pairs.map(|(own, other)| own.wrapping_sub(other).cast_signed()) {
            [visits @ 0..8, 0, accesses @ 1..32] => bytes.push((visits << 5 | accesses) as u8),
            difference => bytes.extend_from_slice(postcard::to_slice(&(0u8, difference), &mut [0; 16]).ok()?),
        }
        Some(())
    }

    /// Reads such a difference from this step.
    #[inline]
    fn take_next(self, bytes: &mut &[u8]) -> Option<Self> {
        let mut difference = bytes.split_off_first().map(|&byte| [byte >> 5, 0, byte & 31].map(i32::from))?;
        if difference == [0; 3] {
            (difference, *bytes) = postcard::take_from_bytes(bytes).ok()?;
        }
        Some(self.plus(difference))
    }

    fn plus(self, [visit, position, accesses]: [i32; 3]) -> Self {
        Self {
            visit: self.visit.wrapping_add_signed(visit),
            position: self.position.wrapping_add_signed(position),
            accesses: self.accesses.wrapping_add_signed(accesses),
        }
    }
}

/// A slot's bit in its block.
pub(super) fn bit_of(slot: i64) -> u64 {
    1 << (slot & (BLOCK - 1))
}

/// Serde would write a slice element by element.
fn as_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
