//! A set of objects.

use rustc_hash::FxHashMap;

/// A bit for each object. The agent numbers them in runs, so that millions fit in the processor's cache.
#[derive(Default)]
pub(super) struct Objects(FxHashMap<u64, [u64; 8]>);

impl Objects {
    pub fn insert(&mut self, object: u64) {
        self.0.entry(object / 512).or_default()[(object / 64 % 8) as usize] |= 1 << (object % 64);
    }

    #[inline]
    pub fn contains(&self, object: &u64) -> bool {
        self.0.get(&(object / 512)).is_some_and(|bits| bits[(object / 64 % 8) as usize] >> (object % 64) & 1 == 1)
    }
}
