//! A thread's records on their way to the file.

use super::Record;
use super::codec::Encoder;

/// Compression is tried on so many bytes first, and goes ahead if it saves a quarter of them.
const SAMPLE_BYTES: usize = 2048;

/// Records that are delta-coded, which their thread does while they are in its cache, and not yet compressed.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) count: u32,
    pub(super) first_stamp: u64,
    pub(super) notes: Vec<u8>,
    ordered: Vec<u8>,
}

impl FromIterator<Record> for Batch {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let records = records.into_iter();
        let (mut ordered, mut notes) = (Encoder::new(records.size_hint().0), None);
        let (mut count, mut first_stamp) = (0, 0);
        for record in records {
            if record.is_note() {
                notes.get_or_insert_with(|| Encoder::new(0)).encode(&record);
            } else {
                first_stamp = if count == 0 { record.stamp } else { first_stamp };
                count += 1;
                ordered.encode(&record);
            }
        }
        Self { count, first_stamp, notes: notes.map(Encoder::finish).unwrap_or_default(), ordered: ordered.finish() }
    }
}

impl Batch {
    /// The ordered records as an LZ4 block with its size in front. Where that would save little, it is also slow,
    /// and the block is one run of literals.
    pub(super) fn compressed(&self) -> Vec<u8> {
        let bytes = &self.ordered;
        let sample = bytes.last_chunk::<SAMPLE_BYTES>();
        if sample.is_none_or(|sample| lz4_flex::compress(sample).len() < SAMPLE_BYTES / 4 * 3) {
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
