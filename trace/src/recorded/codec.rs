//! Packs records small: a record is a byte of flags, and then whatever the [`Predictor`] got wrong.
//!
//! First come the index of the record's source, if another was expected, and the source itself, if it is new
//! there. Then there is a number for each word that was guessed wrong, which says by how much.
//!
//! In version 1, an array loop's record is followed by one for each of its accesses in its first trip, with the stride
//! as the value. After each come the values of all trips, at one width.

use super::predictor::{Predictor, Source};
use super::row::{HEAD, Row, STEP, WORDS, word};
use super::{Record, RecordKind};

/// Between these two, there is a flag for each guessed word, by its number.
const HAS_INDEX: u8 = 1 << HEAD;
const HAS_SOURCE: u8 = 1 << WORDS;
const MAX_NUMBER_BYTES: u8 = 9;
/// A record has at most two bytes and ten numbers, and an array loop of one access takes two records and a value.
pub(super) const MAX_RECORD_BYTES: usize = 2 * (2 + 10 * MAX_NUMBER_BYTES as usize) + 1 + 8;
/// Any offset that fits in a byte leaves room for a word, so that it needs no bounds check.
const WINDOW: usize = 256 + 8;

type Window = [u8; WINDOW];

/// Packs the records of one chunk.
pub(super) struct Encoder {
    predictor: Predictor,
    /// So many of the bytes are in use.
    length: usize,
    bytes: Vec<u8>,
}

impl Encoder {
    /// With room for about so many records.
    pub fn new(records: usize) -> Self {
        Self { predictor: Predictor::default(), length: 0, bytes: vec![0; 4 * records + WINDOW] }
    }

    #[inline(always)]
    pub fn encode(&mut self, row: &Row) {
        let Some(window) = self.bytes.get_mut(self.length..).and_then(<[u8]>::first_chunk_mut) else {
            return self.grow_and_encode(row);
        };
        let (head, step) = (word(row, HEAD), word(row, STEP));
        let (mut flags, mut at) = (0, 1);
        let index = Source::index(head, step);
        if index != self.predictor.expected() {
            (flags, window[1], at) = (HAS_INDEX, index, 2);
        }
        let source = self.predictor.turn_to(index);
        if !source.is_of(head, step) {
            *source = Source::new(head, step);
            (flags, at) = (flags | HAS_SOURCE, put_source(window, at, head, step));
        }
        self.predictor.guess(
            #[inline(always)]
            |number, guess| {
                let error = word(row, number).wrapping_sub(guess);
                if error != 0 {
                    flags |= 1 << number;
                    at = put(window, at, error);
                }
                error
            },
        );
        window[0] = flags;
        self.length += usize::from(at);
    }

    #[cold]
    #[inline(never)]
    fn grow_and_encode(&mut self, row: &Row) {
        self.bytes.resize(2 * self.bytes.len(), 0);
        self.encode(row);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        self.bytes
    }
}

/// Gives `None` if the bytes are not whole records.
pub(super) fn decode(mut bytes: Vec<u8>, out: &mut Vec<Record>) -> Option<()> {
    bytes.resize(bytes.len() + WINDOW, 0);
    let mut decoder = Decoder { predictor: Predictor::default(), rest: &bytes };
    while decoder.rest.len() > WINDOW {
        match decoder.record()? {
            Record { kind: RecordKind::ArrayLoop, slot: trips, value: spans, .. } => {
                decoder.array_loop(trips, spans, out)?
            }
            record => out.push(record),
        }
    }
    (decoder.rest.len() == WINDOW).then_some(())
}

struct Decoder<'a> {
    predictor: Predictor,
    /// It ends with a window of padding.
    rest: &'a [u8],
}

impl Decoder<'_> {
    #[inline(always)]
    fn record(&mut self) -> Option<Record> {
        let window = self.rest.first_chunk()?;
        let (flags, mut at) = (window[0], 1);
        let mut index = self.predictor.expected();
        if flags & HAS_INDEX != 0 {
            (index, at) = (window[1], 2);
        }
        let source = self.predictor.turn_to(index);
        if flags & HAS_SOURCE != 0 {
            (*source, at) = take_source(window, at)?;
        }
        let words = self.predictor.guess(
            #[inline(always)]
            |number, _| if flags >> number & 1 == 0 { 0 } else { take(window, &mut at) },
        );
        self.rest = &self.rest[usize::from(at)..];
        Some(Record::from_words(words))
    }

    /// Adds an array loop's accesses, trip by trip.
    #[inline(never)]
    fn array_loop(&mut self, trips: i64, spans: i64, out: &mut Vec<Record>) -> Option<()> {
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

/// Writes a record's head and step, and gives where they end.
#[cold]
fn put_source(window: &mut Window, at: u8, head: u64, step: u64) -> u8 {
    let halves = [head, step].into_iter().flat_map(|word| [word & 0xffff_ffff, word >> 32]);
    halves.fold(at, |at, half| put(window, at, half))
}

#[cold]
fn take_source(window: &Window, mut at: u8) -> Option<(Source, u8)> {
    let [head, step] = [(); 2].map(|()| take(window, &mut at) | take(window, &mut at) << 32);
    RecordKind::of(head as u8).map(|_| (Source::new(head, step), at))
}

/// Writes a signed number, and gives where it ends. Its lowest bit that is set tells how many bytes it has.
#[inline(always)]
fn put(window: &mut Window, at: u8, number: u64) -> u8 {
    let folded = number << 1 ^ (number as i64 >> 63) as u64;
    let length = ((folded | 1).ilog2() * 37 / 256 + 1) as u8; // 37 / 256 is near enough to 1 / 7.
    if length >= MAX_NUMBER_BYTES {
        window[usize::from(at)] = 0;
        window[usize::from(at) + 1..][..8].copy_from_slice(&folded.to_le_bytes());
        return at + MAX_NUMBER_BYTES;
    }
    window[usize::from(at)..][..8].copy_from_slice(&((folded << 1 | 1) << (length - 1)).to_le_bytes());
    at + length
}

/// Reads such a number.
#[inline(always)]
fn take(window: &Window, at: &mut u8) -> u64 {
    let word = word_at(window, usize::from(*at));
    let length = (word | 1 << 8).trailing_zeros() as u8 + 1;
    let folded = match length {
        MAX_NUMBER_BYTES => word_at(window, usize::from(*at) + 1),
        _ => (word & u64::MAX >> (64 - 8 * length)) >> length,
    };
    *at += length;
    folded >> 1 ^ (folded & 1).wrapping_neg()
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_records_survive() {
        let words = [0, 1, u64::MAX, i64::MIN as u64, i64::MAX as u64, 0x1234_5678_0000_ff03];
        let records: Vec<Record> =
            (0..200).map(|n| Record::from_words(std::array::from_fn(|i| words[(n / (i + 1) + i) % 6]))).collect();
        let bytes = pack(&records);
        assert_eq!(decode(bytes[..bytes.len() - 1].to_vec(), &mut Vec::new()), None);
    }

    #[test]
    fn numbers_of_every_length_survive() {
        let edges = (0..64).flat_map(|bits| [1i64 << bits, !(1 << bits), !(-1 << bits), -1 << bits]);
        for number in edges.map(i64::cast_unsigned) {
            let (mut window, mut at) = ([0xaa; WINDOW], 1);
            let end = put(&mut window, at, number);
            assert_eq!((take(&window, &mut at), at), (number, end));
        }
    }

    #[test]
    fn a_loop_that_repeats_itself_takes_a_byte_for_each_record() {
        let trip = |n: u32| {
            let (object, value) = (u64::from(n) + 70, i64::from(n) * 1000);
            let read = Record { kind: RecordKind::Read, place: 3, visit: n, object, value, ..Record::default() };
            let write = Record { kind: RecordKind::Write, place: 4, old: value, value: value + 9, ..read };
            let called = Record { kind: RecordKind::Publish, place: 4, visit: 2 * n, object: object + 5, ..read };
            [read, write, called].map(|record| Record { stamp: n.into(), slot: n.into(), ..record })
        };
        let length = |trips| pack(&(1..trips).flat_map(trip).collect::<Vec<_>>()).len();
        assert_eq!(length(110) - length(10), 300);
    }

    #[test]
    fn an_array_loop_of_version_1_unpacks_as_its_accesses_trip_by_trip() {
        let read = Record { kind: RecordKind::Read, place: 1, visit: 5, object: 7, slot: 20, ..Record::default() };
        let write = Record { kind: RecordKind::Write, place: 2, visit: 9, object: 8, old: -3, ..read };
        let mut encoder = Encoder::new(0);
        encoder.encode(&Record { kind: RecordKind::ArrayLoop, slot: 2, value: 2, ..read }.to_row());
        for (first, stride, values) in [(read, -2, &[1, 0x7f, 0x80][..]), (write, 1, &[2, 0, 1, 0xff, 0xff])] {
            encoder.encode(&Record { value: stride, ..first }.to_row());
            encoder.bytes.splice(encoder.length..encoder.length, values.iter().copied());
            encoder.length += values.len();
        }
        let (bytes, mut decoded) = (encoder.finish(), Vec::new());
        assert_eq!(decode(bytes[..bytes.len() - 1].to_vec(), &mut Vec::new()), None);
        assert_eq!(decode(bytes, &mut decoded), Some(()));
        let second =
            [Record { visit: 6, slot: 18, value: -128, ..read }, Record { visit: 10, slot: 21, value: -1, ..write }];
        assert_eq!(decoded, [[Record { value: 127, ..read }, Record { value: 256, ..write }], second].concat());
    }

    #[test]
    fn a_kind_that_does_not_exist_is_refused() {
        let mut window = [0; WINDOW];
        window[0] = HAS_SOURCE;
        for (kind, is_known) in [(RecordKind::Mark as usize, true), (RecordKind::ALL.len(), false)] {
            let end = put_source(&mut window, 1, kind as u64, 0);
            assert_eq!(decode(window[..usize::from(end)].to_vec(), &mut Vec::new()).is_some(), is_known);
        }
    }

    /// Checks that they unpack as they were.
    fn pack(records: &[Record]) -> Vec<u8> {
        let (mut encoder, mut decoded) = (Encoder::new(0), Vec::new());
        records.iter().for_each(|record| encoder.encode(&record.to_row()));
        let bytes = encoder.finish();
        assert_eq!((decode(bytes.clone(), &mut decoded), decoded.as_slice()), (Some(()), records));
        bytes
    }
}
