//! Packs records small: each field is its difference from what its place logged last.
//!
//! A record starts with two bits for each difference, which choose among four widths. So neither direction has a branch
//! that depends on the data.

use super::{Record, RecordKind};

/// By field: the bytes that its difference can take. The fields are the place, the head, the visit, the stamp, the
/// object, the slot, the value and the old value.
const WIDTHS: [[u8; 4]; 8] =
    [[0, 1, 2, 8], [0, 1, 4, 8], [0, 1, 2, 8], [0, 1, 2, 8], [0, 1, 3, 8], [0, 1, 2, 8], [0, 1, 4, 8], [0, 1, 4, 8]];
pub(super) const MAX_RECORD_BYTES: usize = 2 + 8 * WIDTHS.len();
/// Any offset that fits in a byte leaves room for a word, so that it needs no bounds check.
const WINDOW: usize = 256 + 8;
const REMEMBERED_PLACES: usize = 64;

/// What both ends remember within one chunk.
struct History {
    /// The last record's.
    place: u32,
    stamp: u64,
    object: u64,
    by_place: [Last; REMEMBERED_PLACES],
}

/// What a place logged last, and the place that came after it.
#[derive(Clone, Copy, Default)]
struct Last {
    head: i64,
    slot: i64,
    value: i64,
    old: i64,
    visit: u32,
    successor: u32,
}

impl History {
    fn new() -> Self {
        Self { place: 0, stamp: 0, object: 0, by_place: [Last::default(); REMEMBERED_PLACES] }
    }

    #[inline(always)]
    fn at(&mut self, place: u32) -> &mut Last {
        &mut self.by_place[place as usize % REMEMBERED_PLACES]
    }

    #[inline(always)]
    fn note(&mut self, record: &Record, head: i64) {
        let Record { place, visit, stamp, object, slot, value, old, .. } = *record;
        self.at(self.place).successor = place;
        let last = self.at(place);
        (last.head, last.visit, last.slot, last.value, last.old) = (head, visit, slot, value, old);
        (self.place, self.stamp, self.object) = (place, stamp, object);
    }
}

/// Packs the records of one chunk.
pub(super) struct Encoder {
    history: History,
    /// So many of the bytes are in use.
    length: usize,
    bytes: Vec<u8>,
}

impl Encoder {
    /// With room for about so many records.
    pub fn new(records: usize) -> Self {
        Self { history: History::new(), length: 0, bytes: vec![0; 8 * records + WINDOW] }
    }

    #[inline(always)]
    pub fn encode(&mut self, record: &Record) {
        let history = &mut self.history;
        let head = i64::from(record.name) << 16 | i64::from(record.flags) << 8 | record.kind as i64;
        let (expected, last) = (history.at(history.place).successor, *history.at(record.place));
        let differences = [
            i64::from(record.place.wrapping_sub(expected) as i32),
            head ^ last.head,
            i64::from(record.visit.wrapping_sub(last.visit).wrapping_sub(1) as i32),
            record.stamp.wrapping_sub(history.stamp) as i64,
            record.object.wrapping_sub(history.object) as i64,
            record.slot.wrapping_sub(last.slot),
            record.value.wrapping_sub(last.value),
            record.old.wrapping_sub(last.old),
        ];
        history.note(record, head);
        if self.bytes.len() - self.length < WINDOW {
            self.bytes.resize(2 * self.bytes.len(), 0);
        }
        let (window, mut at, mut choices) = (&mut self.bytes[self.length..][..WINDOW], 2u8, 0u16);
        for (field, difference) in differences.into_iter().enumerate() {
            let folded = (difference << 1 ^ difference >> 63) as u64;
            let choice: u16 = WIDTHS[field][..3].iter().map(|&width| u16::from(folded >> (8 * width) != 0)).sum();
            window[usize::from(at)..][..8].copy_from_slice(&folded.to_le_bytes());
            at += WIDTHS[field][usize::from(choice)];
            choices |= choice << (2 * field);
        }
        window[..2].copy_from_slice(&choices.to_le_bytes());
        self.length += usize::from(at);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        self.bytes
    }
}

/// Gives `None` if the bytes are not whole records.
pub(super) fn decode(mut bytes: Vec<u8>, out: &mut Vec<Record>) -> Option<()> {
    const MASKS: [u64; 9] = [0, 0xff, 0xffff, 0xff_ffff, 0xffff_ffff, 0, 0, 0, u64::MAX];
    let (mut history, mut position, end) = (History::new(), 0, bytes.len());
    bytes.resize(end + WINDOW, 0);
    while position < end {
        let (window, mut at) = (bytes[position..].first_chunk::<WINDOW>()?, 2u8);
        let choices = usize::from(u16::from_le_bytes([window[0], window[1]]));
        let mut differences = [0; WIDTHS.len()];
        for (field, difference) in differences.iter_mut().enumerate() {
            let width = WIDTHS[field][choices >> (2 * field) & 3];
            let folded = u64::from_le_bytes(*window[usize::from(at)..].first_chunk()?) & MASKS[usize::from(width)];
            *difference = (folded >> 1) as i64 ^ -((folded & 1) as i64);
            at += width;
        }
        position += usize::from(at);
        let [place, changed, visit, stamp, object, slot, value, old] = differences;
        let place = history.at(history.place).successor.wrapping_add(place as u32);
        let last = *history.at(place);
        let head = last.head ^ changed;
        let record = Record {
            kind: *RecordKind::ALL.get(usize::from(head as u8))?,
            flags: (head >> 8) as u8,
            name: (head >> 16) as u32,
            place,
            visit: last.visit.wrapping_add(1).wrapping_add(visit as u32),
            stamp: history.stamp.wrapping_add_signed(stamp),
            object: history.object.wrapping_add_signed(object),
            slot: last.slot.wrapping_add(slot),
            value: last.value.wrapping_add(value),
            old: last.old.wrapping_add(old),
        };
        history.note(&record, head);
        out.push(record);
    }
    (position == end).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_records_survive() {
        let words = [0, 1, u64::MAX, i64::MIN as u64, i64::MAX as u64, 0x1234_5678_0000_ff03];
        let records: Vec<Record> =
            (0..200).map(|n| Record::from_words(std::array::from_fn(|i| words[(n / (i + 1) + i) % 6]))).collect();
        let (mut encoder, mut decoded) = (Encoder::new(0), Vec::new());
        records.iter().for_each(|record| encoder.encode(record));
        let bytes = encoder.finish();
        assert_eq!(decode(bytes.clone(), &mut decoded), Some(()));
        assert_eq!(decoded, records);
        assert_eq!(decode(bytes[..bytes.len() - 1].to_vec(), &mut decoded), None);
    }
}
