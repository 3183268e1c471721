//! Dense numbers for the names in a text trace.

use rustc_hash::FxHashMap;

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

/// Up to nine ASCII characters, seven bits each, after a leading one bit.
#[inline(always)]
fn as_word(name: &str) -> Option<u64> {
    if name.len() > 9 {
        return None;
    }
    let (word, bits) = name.bytes().fold((1, 0), |(word, bits), byte| (word << 7 | u64::from(byte), bits | byte));
    bits.is_ascii().then_some(word)
}
