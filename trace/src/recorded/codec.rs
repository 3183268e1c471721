//! Packs records small: each field is a variable-length difference from what its place logged last.

use super::{Record, RecordKind};

const REMEMBERED_PLACES: usize = 64;
/// A place, a byte of bits, and seven differences.
pub(super) const MAX_RECORD_BYTES: usize = 5 + 1 + 7 * 10;

/// What both ends remember within one chunk.
struct History {
    stamp: u64,
    by_place: [Record; REMEMBERED_PLACES],
    object: u64,
}

impl History {
    fn new() -> Self {
        Self { stamp: 0, by_place: [Record::default(); REMEMBERED_PLACES], object: 0 }
    }
}

fn head(record: &Record) -> i64 {
    i64::from(record.name) << 16 | i64::from(record.flags) << 8 | record.kind as i64
}

/// Packs the records of one chunk. Most of a record's differences are 0, and a byte of bits says which are not.
pub(super) struct Encoder {
    history: History,
    packed: Packed,
}

impl Encoder {
    pub fn new() -> Self {
        Self { history: History::new(), packed: Packed { bytes: [0; 256], length: 0 } }
    }

    #[inline(always)]
    pub fn encode(&mut self, record: &Record, out: &mut Vec<u8>) {
        let Self { history, packed } = self;
        let last = &mut history.by_place[record.place as usize % REMEMBERED_PLACES];
        packed.length = 0;
        packed.put(record.place.into());
        let (bits_at, mut bits, mut bit) = (packed.length, 0, 1);
        packed.length += 1;
        let mut put = |difference: i64| {
            if difference != 0 {
                bits |= bit;
                packed.put((difference << 1 ^ difference >> 63) as u64);
            }
            bit <<= 1;
        };
        put(head(record) ^ head(last));
        put(i64::from(record.visit.wrapping_sub(last.visit).wrapping_sub(1) as i32));
        put(record.stamp.wrapping_sub(history.stamp) as i64);
        put(record.object.wrapping_sub(history.object) as i64);
        put(record.slot.wrapping_sub(last.slot));
        put(record.value.wrapping_sub(last.value));
        put(record.old.wrapping_sub(last.old));
        packed.bytes[usize::from(bits_at)] = bits;
        packed.append_to(out);
        *last = *record;
        (history.stamp, history.object) = (record.stamp, record.object);
    }
}

/// Gives `None` if the bytes are not whole records.
pub(super) fn decode(mut bytes: &[u8], out: &mut Vec<Record>) -> Option<()> {
    let mut history = History::new();
    while !bytes.is_empty() {
        let place = u32::try_from(take(&mut bytes)?).ok()?;
        let bits = *bytes.split_off_first()?;
        let mut difference = |bit: u8| match bits >> bit & 1 {
            0 => Some(0),
            _ => take(&mut bytes).map(|folded| (folded >> 1) as i64 ^ -((folded & 1) as i64)),
        };
        let (changed, visit, stamp, object) = (difference(0)?, difference(1)?, difference(2)?, difference(3)?);
        let (slot, value, old) = (difference(4)?, difference(5)?, difference(6)?);
        let last = &mut history.by_place[place as usize % REMEMBERED_PLACES];
        let head = head(last) ^ changed;
        history.stamp = history.stamp.wrapping_add_signed(stamp);
        history.object = history.object.wrapping_add_signed(object);
        let record = Record {
            kind: *RecordKind::ALL.get(usize::from(head as u8))?,
            flags: (head >> 8) as u8,
            name: (head >> 16) as u32,
            place,
            visit: last.visit.wrapping_add(1).wrapping_add(visit as u32),
            stamp: history.stamp,
            object: history.object,
            slot: last.slot.wrapping_add(slot),
            value: last.value.wrapping_add(value),
            old: last.old.wrapping_add(old),
        };
        *last = record;
        out.push(record);
    }
    Some(())
}

/// One record's bytes. Indexing them by a byte needs no bounds check.
struct Packed {
    bytes: [u8; 256],
    length: u8,
}

impl Packed {
    #[inline(always)]
    fn put(&mut self, mut number: u64) {
        loop {
            let more = number >= 0x80;
            self.bytes[usize::from(self.length)] = number as u8 | u8::from(more) << 7;
            self.length = self.length.wrapping_add(1);
            number >>= 7;
            if !more {
                break;
            }
        }
    }

    /// Most records are short, and a copy of a fixed size is the cheapest.
    #[inline(always)]
    fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + usize::from(self.length);
        match self.length {
            ..=16 => out.extend_from_slice(&self.bytes[..16]),
            length => out.extend_from_slice(&self.bytes[..length.into()]),
        }
        out.truncate(end);
    }
}

fn take(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    if first < 0x80 {
        return Some(first.into());
    }
    let mut number = u64::from(first & 0x7f);
    for shift in (7..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_records_survive() {
        let words = [0, 1, u64::MAX, i64::MIN as u64, i64::MAX as u64, 0x1234_5678_0000_ff03];
        let records: Vec<Record> =
            (0..200).map(|n| Record::from_words(std::array::from_fn(|i| words[(n / (i + 1) + i) % 6]))).collect();
        let (mut bytes, mut decoded) = (Vec::new(), Vec::new());
        let mut encoder = Encoder::new();
        records.iter().for_each(|record| encoder.encode(record, &mut bytes));
        assert_eq!(decode(&bytes, &mut decoded), Some(()));
        assert_eq!(decoded, records);
        assert_eq!(decode(&bytes[..bytes.len() - 1], &mut decoded), None);
    }
}
