//! Tables by object and slot.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

/// A program mostly works on neighbouring objects and elements. Their entries are neighbours too, so that a table of
/// millions is mostly used within the processor's cache.
pub(super) type BySlot<T> = HashMap<(u64, i64), T, BuildHasherDefault<Neighbourly>>;

const NEIGHBOURS: u64 = 32;
const RECENT_BITS: u32 = 13;

/// Such a table of ids, with the latest ones in front of it, where it takes no search to find them.
pub(super) struct Ids<T> {
    all: BySlot<T>,
    recent: Box<[Option<(u64, i64, T)>]>,
}

impl<T: Copy> Default for Ids<T> {
    fn default() -> Self {
        Self { all: BySlot::default(), recent: vec![None; 1 << RECENT_BITS].into() }
    }
}

impl<T: Copy + PartialEq> Ids<T> {
    #[inline(always)]
    pub fn get(&mut self, slot: (u64, i64)) -> Option<T> {
        self.recent(slot).or_else(|| self.search(slot))
    }

    /// `None` also for a slot that has not been used of late.
    #[inline(always)]
    pub fn recent(&self, slot: (u64, i64)) -> Option<T> {
        self.recent[position(slot)].filter(|&(object, part, _)| (object, part) == slot).map(|(.., id)| id)
    }

    pub fn insert(&mut self, slot: (u64, i64), id: T) {
        self.all.insert(slot, id);
        self.recent[position(slot)] = Some((slot.0, slot.1, id));
    }

    pub fn remove(&mut self, id: T) {
        self.all.retain(|_, known| *known != id);
        self.recent.fill(None);
    }

    fn search(&mut self, slot: (u64, i64)) -> Option<T> {
        let id = *self.all.get(&slot)?;
        self.recent[position(slot)] = Some((slot.0, slot.1, id));
        Some(id)
    }
}

/// Objects that are numbered in a row are spread evenly, and an array's elements are neighbours.
#[inline(always)]
fn position((object, slot): (u64, i64)) -> usize {
    let start = object.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT_BITS);
    start.wrapping_add_signed(slot) as usize % (1 << RECENT_BITS)
}

#[derive(Default)]
pub(super) struct Neighbourly {
    object: u64,
    slot: u64,
}

impl Hasher for Neighbourly {
    fn write(&mut self, bytes: &[u8]) {
        self.write_u64(FxBuildHasher.hash_one(bytes));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        (self.object, self.slot) = (self.slot, word);
    }

    /// The table picks a bucket by the low bits, and tells its entries apart by the top ones.
    #[inline]
    fn finish(&self) -> u64 {
        let Self { object, slot } = *self;
        let (far, near) = (FxBuildHasher.hash_one((object / NEIGHBOURS, slot / NEIGHBOURS)), object ^ slot);
        far.wrapping_add(near % NEIGHBOURS * 2) ^ object.wrapping_mul(5).wrapping_add(slot) << 57
    }
}
