//! A thread's records on their way to the file.

use super::codec::Encoder;
use super::row::{HEAD, Row, WORDS, word, words};
use super::{Record, RecordKind};

/// Compression is tried on so many bytes first, and goes ahead if it saves half of them.
const SAMPLE_BYTES: usize = 1024;

/// By the number of a kind that is packed as it comes, which notes and blocks are not.
const LOCKS_TAKEN: [Option<i8>; 256] = {
    let (mut taken, mut index) = ([None; _], 0);
    while index < RecordKind::ALL.len() {
        let kind = RecordKind::ALL[index];
        if !kind.is_note() && !matches!(kind, RecordKind::ArrayLoop) {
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
    pub(super) count: u32,
    pub(super) first_stamp: u64,
    pub(super) notes: Vec<u8>,
    ordered: Vec<u8>,
    has_loops: bool,
}

impl FromIterator<Record> for Batch {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        Self::from_rows(&records.into_iter().map(Record::to_row).collect::<Vec<_>>())
    }
}

impl Batch {
    /// Packs a thread's buffer. A row is a record; but after each access of an array loop, its values fill whole rows.
    pub fn from_rows(mut rows: &[Row]) -> Self {
        let first = rows.iter().map(|row| Record::from_words(words(row))).find(|record| !record.kind.is_note());
        let mut batch = Self { first_stamp: first.map_or(0, |record| record.stamp), ..Self::default() };
        let (mut ordered, mut notes) = (Encoder::new(rows.len()), None);
        while let Some((row, rest)) = batch.add_plain(rows, &mut ordered).split_first() {
            let record = Record::from_words(words(row));
            rows = rest;
            if record.kind.is_note() {
                notes.get_or_insert_with(|| Encoder::new(0)).encode(row);
            } else {
                ordered.encode(row);
                batch.add_loop(&record, &mut rows, &mut ordered);
            }
        }
        Self { notes: notes.map(Encoder::finish).unwrap_or_default(), ordered: ordered.finish(), ..batch }
    }

    /// Adds the rows up to the first note or array loop, and gives the rest.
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

    /// Takes an array loop's accesses from the rows that follow its record.
    #[cold]
    fn add_loop(&mut self, array_loop: &Record, rows: &mut &[Row], encoder: &mut Encoder) {
        let (trips, mut values) = (usize::from(array_loop.slot as u16), Vec::new());
        self.has_loops = true;
        for _ in 0..array_loop.value {
            let Some([first, own @ ..]) = rows.split_off(..1 + trips.div_ceil(WORDS)) else { break };
            values.clear();
            own.iter().for_each(|row| values.extend(words(row).map(u64::cast_signed)));
            encoder.encode(first);
            encoder.encode_values(&values[..trips]);
            self.count += trips as u32;
        }
    }

    /// About how many bytes it takes at most.
    pub(super) fn size(&self) -> usize {
        self.notes.len() + self.ordered.len() + self.ordered.len() / 255
    }

    /// The ordered records as an LZ4 block with its size in front. Where that would save little, it is also slow,
    /// and the block is one run of literals. What array loops have in common lies too far apart for a sample to show.
    pub(super) fn compressed(&self) -> Vec<u8> {
        let bytes = &self.ordered;
        let sample = bytes.last_chunk::<SAMPLE_BYTES>().filter(|_| !self.has_loops);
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
    use crate::recorded::codec::decode;

    #[test]
    fn a_loop_unpacks_as_its_accesses_trip_by_trip() {
        for most in [0, 1, -1, 127, 128, -128, -129, 1 << 31, i64::MIN, i64::MAX] {
            let read = Record { kind: RecordKind::Read, place: 1, visit: 5, object: 7, slot: 20, ..Record::default() };
            let write = Record { kind: RecordKind::Write, place: 2, visit: 9, object: 8, old: -3, ..read };
            let mark = Record { stamp: 4, ..Record::default() };
            let values = [most, 0, most / 3, 0, 0, 0, 0, most / 2];
            let mut rows = vec![Record { kind: RecordKind::ArrayLoop, slot: 8, value: 2, ..read }.to_row()];
            for (first, stride) in [(read, -2), (write, 1)] {
                rows.push(Record { value: stride, ..first }.to_row());
                let padded = |i: usize| values.get(i).map_or(99, |&value| value as u64).into();
                rows.extend([0, WORDS].map(|start| std::array::from_fn(|i| padded(start + i))));
            }
            rows.push(mark.to_row());
            let trip = |(n, value): (u32, i64)| {
                let slots = [(read, 20 - 2 * i64::from(n)), (write, 20 + i64::from(n))];
                slots.map(|(first, slot)| Record { visit: first.visit + n, slot, value, ..first })
            };
            let expected: Vec<_> = (0..).zip(values).flat_map(trip).chain([mark]).collect();
            let (batch, mut decoded) = (Batch::from_rows(&rows), Vec::new());
            assert_eq!(decode(batch.ordered.clone(), &mut decoded), Some(()));
            assert_eq!((decoded, batch.count), (expected, 17));
            assert_eq!(decode(batch.ordered[..batch.ordered.len() - 10].to_vec(), &mut Vec::new()), None);
        }
    }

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
