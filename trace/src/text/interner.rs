//! Dense numbers for the names in a text trace.

use rustc_hash::FxHashMap;

/// About as many as a processor keeps at hand.
const CACHED_NAMES: usize = 1 << 17;

/// Numbers names in the order of their first use.
#[derive(Default)]
pub(super) struct Interner {
    /// Most names fit in a word, so that looking one up follows no pointer.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Box<str>, u32>,
}

impl Interner {
    /// The name's number. `first_use` is called if it had none.
    #[inline(always)]
    pub(super) fn intern(&mut self, name: &str, first_use: impl FnOnce()) -> u32 {
        self.get(name).unwrap_or_else(|| {
            first_use();
            self.insert(name)
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, name: &str) -> Option<u32> {
        match as_word(name) {
            Some(word) => self.short.get(&word).copied(),
            None => self.long.get(name).copied(),
        }
    }

    /// Brings names into the cache, if the table has outgrown it. Look-ups in a tight loop wait for memory together.
    pub(super) fn prefetch<'a>(&self, names: impl Iterator<Item = &'a str>) {
        if self.short.len() > CACHED_NAMES {
            let words: Vec<u64> = names.filter_map(as_word).collect();
            std::hint::black_box(words.iter().filter(|word| self.short.contains_key(word)).count());
        }
    }

    #[cold]
    fn insert(&mut self, name: &str) -> u32 {
        let number = (self.short.len() + self.long.len()) as u32;
        match as_word(name) {
            Some(word) => self.short.insert(word, number),
            None => self.long.insert(name.into(), number),
        };
        number
    }
}

/// Up to seven bytes, below their number. Overlapping loads spare a loop whose length is hard to predict.
#[inline(always)]
fn as_word(name: &str) -> Option<u64> {
    let (bytes, len) = (name.as_bytes(), name.len());
    let packed = match (bytes.first_chunk(), bytes.last_chunk()) {
        _ if len >= 8 => return None,
        (Some(&low), Some(&high)) => {
            u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << (8 * (len - 4))
        }
        _ if len == 0 => 0,
        _ => u64::from(u32::from_le_bytes([bytes[0], bytes[len / 2], bytes[len - 1], 0])),
    };
    Some(packed | (len as u64) << 56)
}
