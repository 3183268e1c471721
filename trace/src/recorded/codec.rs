//! Packs records small: each field is its difference from what its place logged last.
//!
//! The differences go in groups of four, after a byte that chooses each one's width. Most records follow the place
//! that was expected, with its next visit and the same head and stamp, and leave that group out.
//!
//! A sweep's record is followed by one for each of its accesses in its first trip, with the stride as the value. After
//! each come the values of all trips, at one width and with no differences, so that LZ4 finds arrays that it has seen.

use std::mem::replace;

use super::{Record, RecordKind};

/// By field of a group: the bytes that its difference can take.
type Widths = [[u8; 4]; 4];

/// The object, the slot, the value and the old value.
const DATA: Widths = [[0, 1, 2, 8], [0, 1, 2, 8], [0, 1, 4, 8], [0, 1, 4, 8]];
/// The place, the head, the visit and the stamp. They come first, after this mark.
const CONTEXT: Widths = [[0, 1, 2, 8], [0, 1, 4, 8], [0, 1, 2, 8], [0, 1, 2, 8]];
const HAS_CONTEXT: u8 = 0xff;
/// A sweep of one access takes two records and a value.
pub(super) const MAX_RECORD_BYTES: usize = 2 * (3 + 8 * 8) + 1 + 8;
/// Any offset that fits in a byte leaves room for a word, so that it needs no bounds check.
const WINDOW: usize = 256 + 8;
const REMEMBERED_PLACES: usize = 64;

/// What both ends remember within one chunk.
struct History {
    /// The last record's.
    place: u32,
    stamp: u64,
    object: u64,
    value: i64,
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
        Self { place: 0, stamp: 0, object: 0, value: 0, by_place: [Last::default(); REMEMBERED_PLACES] }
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
        (self.place, self.stamp, self.object, self.value) = (place, stamp, object, value);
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

    /// Takes a record's words. Each field is dealt with in one go, which keeps them in registers.
    #[inline(always)]
    pub fn encode(&mut self, [head, step, stamp, object, slot, value, old]: [u64; Record::WORDS]) {
        if self.bytes.len() - self.length < WINDOW {
            self.grow();
        }
        let window = self.bytes[self.length..].first_chunk_mut().expect("there is room");
        let History { place: previous, stamp: last_stamp, object: last_object, value: last_value, by_place } =
            &mut self.history;
        let (place, visit, head) = ((step >> 32) as u32, step as u32, (head >> 32 << 16 | head & 0xffff) as i64);
        let expected = replace(&mut by_place[replace(previous, place) as usize % REMEMBERED_PLACES].successor, place);
        let last = &mut by_place[place as usize % REMEMBERED_PLACES];
        let context = [
            i64::from(place.wrapping_sub(expected) as i32),
            head ^ replace(&mut last.head, head),
            i64::from(visit.wrapping_sub(replace(&mut last.visit, visit)).wrapping_sub(1) as i32),
            stamp.wrapping_sub(replace(last_stamp, stamp)) as i64,
        ];
        let start =
            if context.iter().fold(0, |any, field| any | field) == 0 { 0 } else { put_context(window, context) };

        let [slot, value, old] = [slot, value, old].map(u64::cast_signed);
        // A write mostly replaces what was just read, with something near it.
        let near = if changes(head as u8) { (old, *last_value) } else { (last.value, last.old) };
        (*last_value, last.value, last.old) = (value, value, old);
        let data = [
            object.wrapping_sub(replace(last_object, object)) as i64,
            slot.wrapping_sub(replace(&mut last.slot, slot)),
            value.wrapping_sub(near.0),
            old.wrapping_sub(near.1),
        ];
        let mut end = put(window, start, &DATA, data);
        if start == 0 && window[0] == HAS_CONTEXT {
            window.copy_within(..usize::from(end), 2);
            end += put_context(window, [0; 4]);
        }
        self.length += usize::from(end);
    }

    #[cold]
    fn grow(&mut self) {
        self.bytes.resize(2 * self.bytes.len(), 0);
    }

    /// Adds the values of a sweep's access.
    pub fn encode_values(&mut self, values: &[i64]) {
        let bits = values.iter().fold(0, |bits, &value| bits | value ^ value >> 63);
        let width = (65 - bits.leading_zeros() as usize).div_ceil(8);
        let needed = self.length + width * values.len() + WINDOW;
        self.bytes.resize(needed.max(self.bytes.len()), 0);
        self.bytes[self.length] = width as u8;
        self.length += 1;
        for value in values {
            self.bytes[self.length..][..8].copy_from_slice(&value.to_le_bytes());
            self.length += width;
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        self.bytes
    }
}

/// Gives `None` if the bytes are not whole records.
pub(super) fn decode(mut bytes: Vec<u8>, out: &mut Vec<Record>) -> Option<()> {
    let end = bytes.len();
    bytes.resize(end + WINDOW, 0);
    let mut decoder = Decoder { history: History::new(), rest: &bytes };
    while decoder.rest.len() > WINDOW {
        match decoder.record()? {
            Record { kind: RecordKind::Sweep, slot: trips, value: spans, .. } => decoder.sweep(trips, spans, out)?,
            record => out.push(record),
        }
    }
    (decoder.rest.len() == WINDOW).then_some(())
}

struct Decoder<'a> {
    history: History,
    /// It ends with a window of padding.
    rest: &'a [u8],
}

impl Decoder<'_> {
    #[inline(always)]
    fn record(&mut self) -> Option<Record> {
        let (history, window, mut at) = (&mut self.history, self.rest.first_chunk()?, 0);
        let mut context = [0; 4];
        if window[0] == HAS_CONTEXT {
            (context, at) = take(window, 1, &CONTEXT);
        }
        let ([object, slot, value, old], length) = take(window, at, &DATA);
        self.rest = &self.rest[usize::from(length)..];
        let [place, changed, visit, stamp] = context;
        let place = history.at(history.place).successor.wrapping_add(place as u32);
        let last = *history.at(place);
        let head = last.head ^ changed;
        let kind = *RecordKind::ALL.get(usize::from(head as u8))?;
        let old = if changes(kind as u8) { history.value } else { last.old }.wrapping_add(old);
        let record = Record {
            kind,
            flags: (head >> 8) as u8,
            name: (head >> 16) as u32,
            place,
            visit: last.visit.wrapping_add(1).wrapping_add(visit as u32),
            stamp: history.stamp.wrapping_add_signed(stamp),
            object: history.object.wrapping_add_signed(object),
            slot: last.slot.wrapping_add(slot),
            value: if changes(kind as u8) { old } else { last.value }.wrapping_add(value),
            old,
        };
        history.note(&record, head);
        Some(record)
    }

    /// Adds a sweep's accesses, trip by trip.
    #[inline(never)]
    fn sweep(&mut self, trips: i64, spans: i64, out: &mut Vec<Record>) -> Option<()> {
        let trips = usize::from(u16::try_from(trips).ok()?);
        let span = |_| {
            let first = self.record()?;
            let (&width, values) = self.rest.split_first().filter(|(width, _)| (1..=8).contains(*width))?;
            self.rest = values.get(usize::from(width) * trips..).filter(|rest| rest.len() >= WINDOW)?;
            Some((first, usize::from(width), values))
        };
        let spans: Vec<_> = (0..spans).map(span).collect::<Option<_>>()?;
        for trip in 0..trips {
            out.extend(spans.iter().map(|&(first, width, values)| {
                let (word, unused) = (word_at(values, trip * width) as i64, 64 - 8 * width);
                let slot = first.slot.wrapping_add(first.value.wrapping_mul(trip as i64));
                Record { visit: first.visit.wrapping_add(trip as u32), slot, value: word << unused >> unused, ..first }
            }));
        }
        Some(())
    }
}

#[inline(always)]
fn changes(kind: u8) -> bool {
    kind == RecordKind::Write as u8 || kind == RecordKind::Update as u8
}

#[inline(always)]
fn put_context(window: &mut [u8; WINDOW], context: [i64; 4]) -> u8 {
    window[0] = HAS_CONTEXT;
    put(window, 1, &CONTEXT, context)
}

/// Writes a group, and gives where it ends.
#[inline(always)]
fn put(window: &mut [u8; WINDOW], start: u8, widths: &Widths, differences: [i64; 4]) -> u8 {
    let (mut at, mut choices) = (start + 1, 0);
    for_each_field(
        #[inline(always)]
        |field| {
            let difference = differences[field];
            if difference != 0 {
                let folded = (difference << 1 ^ difference >> 63) as u64;
                let choice = 1 + u8::from(folded >> 8 != 0) + u8::from(folded >> (8 * widths[field][2]) != 0);
                window[usize::from(at)..][..8].copy_from_slice(&folded.to_le_bytes());
                at += widths[field][usize::from(choice)];
                choices |= choice << (2 * field);
            }
        },
    );
    window[usize::from(start)] = choices;
    at
}

/// Reads a group, and gives where it ends.
#[inline(always)]
fn take(window: &[u8; WINDOW], start: u8, widths: &Widths) -> ([i64; 4], u8) {
    let (choices, mut at, mut differences) = (window[usize::from(start)], start + 1, [0; 4]);
    for_each_field(
        #[inline(always)]
        |field| {
            if let choice @ 1.. = choices >> (2 * field) & 3 {
                let width = widths[field][usize::from(choice)];
                let folded = word_at(window, usize::from(at)) & u64::MAX >> (64 - 8 * width);
                differences[field] = (folded >> 1) as i64 ^ -((folded & 1) as i64);
                at += width;
            }
        },
    );
    (differences, at)
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

/// The compiler does not unroll a loop here, which makes it twice as slow.
#[inline(always)]
fn for_each_field(mut visit: impl FnMut(usize)) {
    visit(0);
    visit(1);
    visit(2);
    visit(3);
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
        records.iter().for_each(|record| encoder.encode(record.to_words()));
        let bytes = encoder.finish();
        assert_eq!(decode(bytes.clone(), &mut decoded), Some(()));
        assert_eq!(decoded, records);
        assert_eq!(decode(bytes[..bytes.len() - 1].to_vec(), &mut decoded), None);
    }
}
