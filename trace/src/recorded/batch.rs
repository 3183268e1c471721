//! A thread's records on their way to the file.

use super::codec::Encoder;
use super::row::{HEAD, Row, word, words};
use super::{Record, RecordKind};

/// Compression is tried on so many bytes first, and goes ahead if it saves half of them.
const SAMPLE_BYTES: usize = 1024;

/// By the number of a kind that is packed as it comes, which notes are not.
const LOCKS_TAKEN: [Option<i8>; 256] = {
    let (mut taken, mut index) = ([None; _], 0);
    while index < RecordKind::ALL.len() {
        let kind = RecordKind::ALL[index];
        if !kind.is_note() {
            taken[kind as usize] = Some(kind.locks_taken());
        }
        index += 1;
    }
    taken
};

/// Records that are [packed](super::codec), which their thread does while they are in its cache, and not yet
/// compressed.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// How many more locks they take than they give back.
    pub locks_taken: i32,
    /// Each as [`Stretch::pack`](super::Stretch::pack) gave it.
    pub footprints: Vec<u8>,
    pub(super) count: u32,
    pub(super) first_stamp: u64,
    pub(super) notes: Vec<u8>,
    ordered: Vec<u8>,
}

impl FromIterator<Record> for Batch {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        Self::from_rows(&records.into_iter().map(Record::to_row).collect::<Vec<_>>())
    }
}

impl Batch {
    /// Packs a thread's buffer.
    pub fn from_rows(mut rows: &[Row]) -> Self {
        let first = rows.iter().map(|row| Record::from_words(words(row))).find(|record| !record.kind.is_note());
        let mut batch = Self { first_stamp: first.map_or(0, |record| record.stamp), ..Self::default() };
        let (mut ordered, mut notes) = (Encoder::new(rows.len()), None);
        while let Some((row, rest)) = batch.add_plain(rows, &mut ordered).split_first() {
            notes.get_or_insert_with(|| Encoder::new(0)).encode(row);
            rows = rest;
        }
        Self { notes: notes.map(Encoder::finish).unwrap_or_default(), ordered: ordered.finish(), ..batch }
    }

    /// Adds the rows up to the first note, and gives the rest.
    #[inline(never)]
    fn add_plain<'a>(&mut self, rows: &'a [Row], encoder: &mut Encoder) -> &'a [Row] {
        let (mut rest, mut locks_taken) = (rows, 0);
        while let Some((row, after)) = rest.split_first()
            && let Some(taken) = LOCKS_TAKEN[usize::from(word(row, HEAD) as u8)]
        {
            locks_taken += i32::from(taken);
            encoder.encode(row);
            rest = after;
        }
        self.count += (rows.len() - rest.len()) as u32;
        self.locks_taken += locks_taken;
        rest
    }

    /// About how many bytes it takes at most.
    pub(super) fn size(&self) -> usize {
        self.notes.len() + self.ordered.len() + self.ordered.len() / 255
    }

    /// The ordered records as an LZ4 block with its size in front. Where that would save little, it is also slow,
    /// and the block is one run of literals.
    pub(super) fn compressed(&self) -> Vec<u8> {
        let bytes = &self.ordered;
        let sample = bytes.last_chunk::<SAMPLE_BYTES>();
        if sample.is_none_or(|sample| lz4_flex::compress(sample).len() < SAMPLE_BYTES / 2) {
            return lz4_flex::compress_prepend_size(bytes);
        }
        let excess = bytes.len() - 15;
        let length = [&[0xf0], &*vec![0xff; excess / 255], &[(excess % 255) as u8]].concat();
        [&(bytes.len() as u32).to_le_bytes(), &*length, bytes].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_decompress_whether_or_not_they_are_compressed() {
        for (factor, shrinks) in [(1, true), (0x9e37_79b9_7f4a_7c15_u64 as i64, false)] {
            let value = |n: i64| n.wrapping_mul(factor).wrapping_pow(if shrinks { 1 } else { 3 });
            let batch: Batch = (0..1000).map(|n| Record { value: value(n), ..Record::default() }).collect();
            let block = batch.compressed();
            assert_eq!(block.len() < batch.ordered.len(), shrinks);
            assert_eq!(lz4_flex::decompress_size_prepended(&block).unwrap(), batch.ordered);
        }
    }
}
