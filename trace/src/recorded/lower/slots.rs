//! Tables by object and slot.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;

/// A program mostly works on neighbouring objects and elements. Their entries are neighbours too, so that a table of
/// millions is mostly used within the processor's cache.
pub(super) type BySlot<T> = HashMap<(u64, i64), T, BuildHasherDefault<Neighbourly>>;

const NEIGHBOURS: u64 = 32;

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
