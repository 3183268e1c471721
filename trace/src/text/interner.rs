//! Dense numbers for the names in a text trace.

use rustc_hash::FxHashMap;

/// About as many as a processor keeps at hand.
const MAX_FREQUENT: usize = 100_000;
/// How many uses make a name frequent.
const FREQUENT_USES: u32 = 4;

/// Numbers names in the order of their first use.
#[derive(Default)]
pub(super) struct Interner {
    /// Most names fit in a word, so that looking one up follows no pointer. Each has its number, and a count of uses.
    short: FxHashMap<u64, (u32, u32)>,
    /// Some of those again, which would be scattered among millions that are seldom used.
    frequent: FxHashMap<u64, u32>,
    long: FxHashMap<Box<str>, u32>,
}

impl Interner {
    /// The name's number. `first_use` is called if it had none.
    #[inline(always)]
    pub(super) fn intern(&mut self, name: &str, first_use: impl FnOnce()) -> u32 {
        let frequent = as_word(name).and_then(|word| self.frequent.get(&word).copied());
        frequent.or_else(|| self.count_use(name)).unwrap_or_else(|| {
            first_use();
            self.insert(name)
        })
    }

    /// The number of each name that is frequent.
    pub(super) fn frequent_among<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<Option<u32>> {
        let words: Vec<_> = names.map(as_word).collect();
        words.into_iter().map(|word| self.frequent.get(&word?).copied()).collect()
    }

    pub(super) fn get(&self, name: &str) -> Option<u32> {
        match as_word(name) {
            Some(word) => self.short.get(&word).map(|&(number, _)| number),
            None => self.long.get(name).copied(),
        }
    }

    /// Like [`Self::get`].
    #[inline(never)]
    fn count_use(&mut self, name: &str) -> Option<u32> {
        let Some(word) = as_word(name) else { return self.get(name) };
        let (number, uses) = self.short.get_mut(&word)?;
        *uses = (*uses + 1) % FREQUENT_USES;
        if *uses == 0 {
            if self.frequent.len() == MAX_FREQUENT {
                self.frequent.clear();
            }
            self.frequent.insert(word, *number);
        }
        Some(*number)
    }

    #[cold]
    fn insert(&mut self, name: &str) -> u32 {
        let number = (self.short.len() + self.long.len()) as u32;
        match as_word(name) {
            Some(word) => _ = self.short.insert(word, (number, 1)),
            None => _ = self.long.insert(name.into(), number),
        }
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
